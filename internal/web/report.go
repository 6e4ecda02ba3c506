package web

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"slices"

	"dqgate/internal/report"
	"dqgate/internal/result"
)

// wholeRun is every table of a run, worst first. A table of which several partitions were checked has a grid.
type wholeRun struct {
	Head   runView
	Grids  []grid
	Tables []tableView
	// Back is the table's page, after a test run.
	Back string
}

func viewRun(p page, run *result.Run) wholeRun {
	v := wholeRun{Head: runView{run, p, string(run.Verdict), report.Conclusion(run)}, Grids: replayGrids(run)}
	for _, t := range run.Tables {
		v.Tables = append(v.Tables, viewTable(p, t, false))
	}
	order := []result.Verdict{result.NodeFailed, result.Blocked, result.Errored, result.Warned, result.Passed}
	slices.SortStableFunc(v.Tables, func(a, b tableView) int { return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict) })
	return v
}

// WriteReport writes a run as one HTML page that needs no other file, script or server.
func WriteReport(w io.Writer, run *result.Run) error {
	p := page{Title: "Data quality report", Bare: true, Zone: run.ScheduledAt.Location()}
	p.Data = viewRun(p, run)
	return writePage(w, "report", p)
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) error {
	run, err := s.Store.Run(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if err := WriteReport(&body, run); err != nil {
		return err
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "dqgate-" + run.ID + ".html"}))
	send(w, http.StatusOK, "text/html; charset=utf-8", body.Bytes())
	return nil
}
