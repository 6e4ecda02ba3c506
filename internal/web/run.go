package web

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"dqgate/internal/history"
	"dqgate/internal/result"
)

// runPage shows one partition of a run in full, and lists the others.
type runPage struct {
	Head   runView
	Checks []history.Check
	Shown  history.Check
	Table  *tableView
	// State is the shown partition's status now. Current is set if it comes from this run.
	State   *history.State
	Current bool
	Alerts  []history.Alert
}

func (s *Server) runPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	run, checks, err := s.Store.Outline(ctx, r.PathValue("id"))
	if err != nil {
		return err
	}
	p := s.page("Run "+run.ID, "runs")
	v := runPage{Head: runView{Run: run, Page: p, Outcome: string(run.Verdict)}, Checks: checks}
	if v.Alerts, err = s.Store.Alerts(ctx, run.ID); err != nil {
		return err
	}
	if len(checks) > 0 {
		v.Shown = chooseCheck(checks, run.Verdict, r.FormValue("table"), r.FormValue("partition"))
		if err := s.showCheck(ctx, p, &v); err != nil {
			return err
		}
		p.Title = v.Shown.Table + " " + v.Shown.Partition
	}
	p.Data = v
	return render(w, http.StatusOK, "run", p)
}

// chooseCheck is the check asked for, or else one that gave the run its verdict.
func chooseCheck(checks []history.Check, verdict result.Verdict, table, partition string) history.Check {
	i := slices.IndexFunc(checks, func(c history.Check) bool { return c.Table == table && c.Partition == partition })
	if i < 0 {
		i = slices.IndexFunc(checks, func(c history.Check) bool { return c.Verdict == verdict })
	}
	return checks[max(i, 0)]
}

func (s *Server) showCheck(ctx context.Context, p page, v *runPage) error {
	table, err := s.Store.Detail(ctx, v.Shown)
	if err != nil {
		return err
	}
	v.Table = new(viewTable(p, *table, true))
	v.Head.Outcome, v.Head.Conclusion = string(table.Verdict), v.Table.Conclusion()
	if v.State, err = s.Store.Latest(ctx, table.Name, table.Partition); err != nil {
		return err
	}
	v.Current = v.State != nil && v.State.RunID == v.Shown.RunID && !v.State.Rewriting
	if v.Current && v.State.Approval != nil {
		v.Table.Approval = v.State.Approval
		v.Head.Outcome, v.Head.Conclusion = "approved", "Downstream may run, by approval."
	}
	return nil
}

// approvable reports whether a partition's outcome is one that an approval would let through.
func approvable(s *history.State) bool {
	return s != nil && !s.Rewriting && s.Approval == nil && s.Table.Verdict != result.Passed && s.Table.Verdict != result.NodeFailed
}

func (s *Server) approve(w http.ResponseWriter, r *http.Request) error {
	v, err := params(r, "table", "partition", "outcome", "by", "reason", "rebase")
	if err != nil {
		return err
	}
	approval := result.Approval{By: strings.TrimSpace(v.Get("by")), Reason: strings.TrimSpace(v.Get("reason")), Rebase: v.Get("rebase") == "on"}
	if approval.By == "" || v.Get("outcome") == "" {
		return BadRequest("an approval needs your name, and the outcome that you approve")
	}
	state, err := s.Store.ApproveOutcome(r.Context(), v.Get("table"), v.Get("partition"), v.Get("outcome"), approval)
	if err != nil {
		return err
	}
	s.Log.Info("approved", "table", state.Table.Name, "partition", state.Table.Partition, "by", approval.By)
	next := runLink(state.RunID, state.Table.Name, state.Table.Partition)
	if state.Pruned {
		next = tableLink(state.Table.Name)
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}
