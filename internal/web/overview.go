package web

import (
	"cmp"
	"context"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/web/chart"
)

const (
	recentCount  = 30
	heldCount    = 8
	heldCountAll = 50
	mostBlockers = 3
)

type overview struct {
	Held                        []heldPartition
	HeldTotal, MoreHeld         int
	Tables                      []tableSummary
	Passing, Warning, Unchecked int
	Expanded                    bool
	Undelivered                 int
	Domains                     []domainSummary
}

type heldPartition struct {
	history.Partition
	Blockers []result.Result
	More     bool
}

type tableSummary struct {
	Name string
	// Newest is nil for a table that was never checked.
	Newest       *history.Partition
	Strip, Spark template.HTML
}

type domainSummary struct {
	Name   string
	Tables int
	QScore *float64
	Chart  template.HTML
}

func (s *Server) overview(w http.ResponseWriter, r *http.Request) error {
	ctx, p := r.Context(), s.page("Overview", "overview")
	o := overview{Expanded: r.URL.Query().Has("all")}
	var recent map[string][]history.Partition
	var reads errgroup.Group
	reads.Go(func() (err error) { recent, err = s.recent(ctx, recentCount); return err })
	reads.Go(func() (err error) { o.Held, o.HeldTotal, err = s.held(ctx, o.Expanded); return err })
	reads.Go(func() (err error) { o.Undelivered, err = s.Store.Undelivered(ctx); return err })
	if err := reads.Wait(); err != nil {
		return err
	}
	o.MoreHeld, o.Domains = o.HeldTotal-len(o.Held), domains(recent, p.Zone)
	for name, partitions := range recent {
		summary := summarize(name, partitions)
		o.Tables = append(o.Tables, summary)
		if summary.Newest.Lets() && summary.Newest.Verdict == result.Passed {
			o.Passing++
		} else if summary.Newest.Lets() {
			o.Warning++
		}
	}
	for _, table := range p.Tables {
		if recent[table.Name] == nil {
			o.Tables = append(o.Tables, tableSummary{Name: table.Name})
			o.Unchecked++
		}
	}
	slices.SortFunc(o.Tables, func(a, b tableSummary) int { return cmp.Compare(a.Name, b.Name) })
	p.Data = o
	return render(w, http.StatusOK, "overview", p)
}

// recent has each table's newest partitions, oldest first. One that was scheduled for a day yet to come, as by a
// mistyped year, would otherwise stand for its table until then, and hide every later block.
func (s *Server) recent(ctx context.Context, count int) (map[string][]history.Partition, error) {
	tables, err := s.Store.Recent(ctx, count)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	for name, partitions := range tables {
		if partitions[len(partitions)-1].ScheduledAt.Before(now.AddDate(0, 0, 1)) {
			continue
		}
		begun, err := s.Store.Partitions(ctx, name, now, count)
		if err != nil {
			return nil, err
		}
		if slices.Reverse(begun); len(begun) > 0 {
			tables[name] = begun
		}
	}
	return tables, nil
}

func (s *Server) held(ctx context.Context, all bool) (held []heldPartition, total int, err error) {
	limit := heldCount
	if all {
		limit = heldCountAll
	}
	partitions, total, err := s.Store.Held(ctx, limit)
	if err != nil {
		return nil, 0, err
	}
	for _, p := range partitions {
		blockers, err := s.Store.Blockers(ctx, p, mostBlockers+1)
		if err != nil {
			return nil, 0, err
		}
		shown := min(len(blockers), mostBlockers)
		held = append(held, heldPartition{p, blockers[:shown], len(blockers) > shown})
	}
	return held, total, nil
}

func summarize(name string, partitions []history.Partition) tableSummary {
	tiles, scores := make([]chart.Tile, len(partitions)), make([]*float64, len(partitions))
	for i, p := range partitions {
		status := partitionStanding(p)
		tiles[i], scores[i] = chart.Tile{Class: status, Tip: p.Label + ": " + status}, p.QScore
	}
	return tableSummary{name, &partitions[len(partitions)-1], chart.Strip(tiles, recentCount), chart.Spark(scores, recentCount, 0.02)}
}

// domains scores each domain by day, from each table's last score on or before that day.
func domains(recent map[string][]history.Partition, zone *time.Location) (summaries []domainSummary) {
	members := map[string][][]history.Partition{}
	for _, name := range slices.Sorted(maps.Keys(recent)) {
		scored := slices.DeleteFunc(slices.Clone(recent[name]), func(p history.Partition) bool { return p.QScore == nil })
		if len(scored) > 0 {
			domain := scored[len(scored)-1].Domain
			members[domain] = append(members[domain], scored)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		summary := domainSummary{Name: name, Tables: len(members[name])}
		if name == "" {
			summary.Name = map[bool]string{true: "All tables", false: "No domain"}[len(members) == 1]
		}
		points := dailyScores(members[name], zone)
		summary.QScore = points[len(points)-1].Value
		summary.Chart = scoreChart("q_score of "+summary.Name, points)
		summaries = append(summaries, summary)
	}
	return summaries
}

func dailyScores(tables [][]history.Partition, zone *time.Location) (points []chart.Point) {
	dayEnds := map[int64]time.Time{}
	for _, partitions := range tables {
		for _, p := range partitions {
			year, month, day := p.Period.In(zone).Date()
			end := time.Date(year, month, day+1, 0, 0, 0, 0, zone)
			dayEnds[end.Unix()] = end
		}
	}
	ends := slices.SortedFunc(maps.Values(dayEnds), time.Time.Compare)
	for _, end := range ends[max(0, len(ends)-recentCount):] {
		var scores []result.Score
		for _, partitions := range tables {
			i, _ := slices.BinarySearchFunc(partitions, end, func(p history.Partition, t time.Time) int { return p.Period.Compare(t) })
			if i > 0 {
				scores = append(scores, result.Score{Value: *partitions[i-1].QScore, Weight: partitions[i-1].Weight})
			}
		}
		day, mean := end.AddDate(0, 0, -1).Format(time.DateOnly), result.Mean(scores)
		points = append(points, chart.Point{Label: day, Tip: day + ": " + report.Score(mean), Value: mean})
	}
	return points
}

// scoreChart keeps the top of the scale in view, so that a flaw in the fifth decimal does not look like a fall.
func scoreChart(title string, points []chart.Point) template.HTML {
	return chart.Series{Title: title, Height: 110, Points: points, Cover: []float64{0.98, 1}}.SVG()
}
