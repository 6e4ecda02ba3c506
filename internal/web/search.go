package web

import (
	"net/http"
	"net/url"

	"dqgate/internal/history"
	"dqgate/internal/result"
)

type search struct {
	Query     url.Values
	Tables    []string
	Statuses  []result.Verdict
	Triggers  []result.Trigger
	Checks    []history.Check
	Next      string
	Complaint error
}

func (s *Server) search(w http.ResponseWriter, r *http.Request) (err error) {
	p, code := s.page("Runs", "runs"), http.StatusOK
	found := search{
		Query: r.URL.Query(), Triggers: result.Triggers,
		Statuses: []result.Verdict{result.Passed, result.Warned, result.Blocked, result.Errored, result.NodeFailed},
	}
	if found.Tables, err = s.Store.Tables(r.Context()); err != nil {
		return err
	}
	if found.Checks, found.Next, err = s.findChecks(r, p.Zone); err != nil {
		if code = statusOf(err); code != http.StatusBadRequest {
			return err
		}
		found.Complaint = err
	}
	p.Data = found
	return render(w, code, "search", p)
}
