package web

import (
	"context"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"time"

	"dqgate/internal/alert"
	"dqgate/internal/gate"
	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/web/chart"
)

const (
	// mostCells narrows the grid of a table that has very many rules.
	mostCells   = 12000
	mostReplays = 400
)

type tablePage struct {
	Name string
	// File is nil for a table that only the history knows.
	File *Table
	Grid grid
	// Older and Newest are the addresses of other stretches of the grid.
	Older, Newest string
	Scores, Rows  template.HTML
	// Pending is the newest partition in view that an approval would let through.
	Pending       *history.State
	Tags          []history.Tag
	Subscriptions []alert.Subscription
	At, Last      string
	Preview       Preview
	// Peek is set when a preview of the rows was asked for.
	Peek      *gate.Peek
	Complaint error
}

// tablePage reads the warehouse only for a POST, which another site cannot send.
func (s *Server) tablePage(w http.ResponseWriter, r *http.Request) error {
	ctx, query := r.Context(), r.URL.Query()
	if r.Method == http.MethodPost {
		var err error
		if query, err = params(r, "name", "at", "last"); err != nil {
			return err
		}
	}
	p := s.page(query.Get("name"), "")
	v := tablePage{Name: p.Title, File: p.table(p.Title), At: query.Get("at"), Last: query.Get("last")}
	until, err := moment(query, "until", p.Zone)
	if err != nil {
		return err
	}
	if err := s.readTable(ctx, &v, until); err != nil {
		return err
	}
	if v.File == nil && len(v.Grid.Columns) == 0 {
		return missing("neither the project nor the history has a table of this name")
	}
	if v.Tags, err = s.Store.Tags(ctx, v.Name); err != nil {
		return err
	}
	if v.File != nil {
		v.Subscriptions = p.subscriptions(v.Name)
		v.Preview, v.Complaint = s.Gate.Preview(ctx, Request{Table: v.Name, At: v.At})
	}
	if v.File != nil && v.Complaint == nil && r.Method == http.MethodPost {
		// The clock must not move the rows to another partition than the one that is named.
		peek, err := inTurn(ctx, s.queue, s.Gate.Peek, Request{Table: v.Name, At: v.Preview.ScheduledAt.Format(time.RFC3339)})
		if err != nil {
			return err
		}
		v.Peek = &peek
	}
	p.Data = v
	return render(w, http.StatusOK, "table", p)
}

func (s *Server) readTable(ctx context.Context, v *tablePage, until time.Time) error {
	partitions, err := s.Store.Partitions(ctx, v.Name, until, recentCount+1)
	if err != nil || len(partitions) == 0 {
		return err
	}
	rows, err := s.Store.Grid(ctx, partitions[:1])
	if err != nil {
		return err
	}
	if width := min(recentCount, max(mostCells/max(len(rows), 1), 5)); len(partitions) > width {
		v.Older = tableLink(v.Name) + "&until=" + url.QueryEscape(partitions[width].Period.Format(time.RFC3339))
		partitions = partitions[:width]
	}
	if !until.IsZero() {
		v.Newest = tableLink(v.Name)
	}
	if v.Pending, err = s.pending(ctx, partitions); err != nil {
		return err
	}
	slices.Reverse(partitions)
	if rows, err = s.Store.Grid(ctx, partitions); err != nil {
		return err
	}
	v.Grid = historyGrid(v.Name, partitions, rows)

	var scores, counts []chart.Point
	for i, p := range partitions {
		point := chart.Point{Label: axisLabel(p.Label), Link: v.Grid.Columns[i].Link, Value: p.QScore, Tip: p.Label + ": " + report.Score(p.QScore)}
		scores = append(scores, point)
		if point.Value, point.Tip = nil, p.Label; p.Rows != nil {
			point.Value, point.Tip = new(float64(*p.Rows)), p.Label+": "+report.Plural(*p.Rows, "row")
		}
		counts = append(counts, point)
	}
	v.Scores = scoreChart("q_score by partition", scores)
	v.Rows = chart.Series{Title: "Rows by partition", Height: 110, Points: counts, Cover: []float64{0}}.SVG()
	return nil
}

func (s *Server) pending(ctx context.Context, newestFirst []history.Partition) (*history.State, error) {
	for _, p := range newestFirst {
		if !p.Lets() && !p.Rewriting && p.Verdict != result.NodeFailed {
			return s.Store.StateOf(ctx, p)
		}
	}
	return nil, nil
}

func (s *Server) testRun(w http.ResponseWriter, r *http.Request) error {
	v, err := params(r, "name", "at", "last")
	if err != nil {
		return err
	}
	last, err := wholeNumber(v, "last", mostReplays)
	if err != nil {
		return err
	}
	if v.Get("name") == "" {
		return BadRequest("give the table to test")
	}
	run, err := inTurn(r.Context(), s.queue, s.Gate.Test, Request{Table: v.Get("name"), At: v.Get("at"), Last: int(last), Trigger: result.Test})
	if err != nil {
		return err
	}
	p := s.page("Test run of "+v.Get("name"), "")
	view := viewRun(p, run)
	view.Back = "/table?" + v.Encode() + "#test"
	p.Data = view
	return render(w, http.StatusOK, "report", p)
}
