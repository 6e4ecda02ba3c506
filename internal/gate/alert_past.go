package gate

import (
	"context"
	"slices"

	"dqgate/internal/alert"
	"dqgate/internal/history"
	"dqgate/internal/result"
)

// How far alerts look back: through how many of a table's newest checks, and at how many of them in full.
const (
	checksListed = 500
	checksRead   = 40
)

// pasts finds what each partition's alert is compared with, before the run is recorded. What cannot be read
// counts as never checked: a repeated alert is better than a lost one.
func (g *Gate) pasts(ctx context.Context, run *result.Run) []alert.Past {
	pasts := make([]alert.Past, len(run.Tables))
	if len(g.Project.Subscriptions) == 0 {
		return pasts
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	reader := pastReader{ctx: ctx, store: g.History, runs: map[string]*result.Run{}}
	for i := range run.Tables {
		t := &run.Tables[i]
		if i == 0 || run.Tables[i-1].Name != t.Name {
			reader.recent, _ = g.History.Runs(ctx, history.Filter{Table: t.Name, Limit: checksListed})
			pasts[i].Earlier = reader.earlier(t)
		} else {
			before := alert.Check{Node: run.Node, Trigger: run.Trigger, Table: &run.Tables[i-1]}
			all := slices.Concat(pasts[i-1].Earlier, pasts[i-1].Same, []alert.Check{before})
			pasts[i].Earlier = all[max(len(all)-checksRead, 0):]
		}
		pasts[i].Same = reader.same(t)
	}
	return pasts
}

// pastReader reads one table's past checks.
type pastReader struct {
	ctx   context.Context
	store *history.Store
	// recent are the table's checks in brief, last recorded first.
	recent []history.Check
	runs   map[string]*result.Run
}

func (r pastReader) same(t *result.Table) []alert.Check {
	state, _ := r.store.Latest(r.ctx, t.Name, t.Partition)
	return r.read(state, func(c history.Check) bool { return c.Partition == t.Partition })
}

func (r pastReader) earlier(t *result.Table) []alert.Check {
	state, _ := r.store.Previous(r.ctx, t.Name, t.Period)
	return r.read(state, func(c history.Check) bool { return c.Period.Before(t.Period) && c.Partition != t.Partition })
}

// read returns the chosen checks, by partition and oldest first, from the last that left every channel with
// no trouble. The state's check is among them even if it is too old to be listed.
func (r pastReader) read(state *history.State, chosen func(history.Check) bool) (checks []alert.Check) {
	briefs := slices.DeleteFunc(slices.Clone(r.recent), func(c history.Check) bool { return !chosen(c) })
	isState := func(c history.Check) bool {
		return state != nil && c.RunID == state.RunID && c.Partition == state.Table.Partition
	}
	if state != nil && state.RunID != "" && !slices.ContainsFunc(briefs, isState) {
		briefs = append(briefs, r.brief(state))
	}
	slices.SortStableFunc(briefs, func(a, b history.Check) int { return b.Period.Compare(a.Period) })
	for _, brief := range briefs[:min(len(briefs), checksRead)] {
		check := alert.Check{Node: brief.Node, Trigger: brief.Trigger}
		if isState(brief) {
			check.Table = &state.Table
		} else if check.Table, _ = r.store.Detail(r.ctx, brief); check.Table == nil {
			continue
		}
		if checks = append(checks, check); check.Settles() {
			break
		}
	}
	slices.Reverse(checks)
	return checks
}

func (r pastReader) brief(state *history.State) history.Check {
	brief := history.Check{RunID: state.RunID, Partition: state.Table.Partition, Period: state.Table.Period}
	if state.Table.Verdict != result.Passed && r.runs[state.RunID] == nil {
		r.runs[state.RunID], _, _ = r.store.Outline(r.ctx, state.RunID)
	}
	if run := r.runs[state.RunID]; run != nil {
		brief.Node, brief.Trigger = run.Node, run.Trigger
	}
	return brief
}
