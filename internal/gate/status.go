package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/rule"
)

// Place is one partition of one table.
type Place struct {
	table     *rule.Table
	scheduled time.Time
	// named is set where the request chose the partition, and did not leave it to the clock.
	named bool
}

func (p Place) entry() result.Table { return (&job{table: p.table}).entry(p.scheduled) }

// Places resolves a request's tables, node and times to partitions, oldest first within a table.
// It reads nothing from the warehouse.
func (g *Gate) Places(ctx context.Context, request Request) ([]Place, error) {
	now := time.Now()
	request.Test = true // a table counts even while its rules are disabled
	jobs, err := g.selectJobs(request, now)
	if err != nil {
		return nil, err
	}
	var places []Place
	for _, j := range jobs {
		times, err := g.schedule(ctx, j.table, request, now)
		if err != nil {
			return nil, err
		}
		for _, scheduled := range times {
			places = append(places, Place{j.table, scheduled, request.At != "" || request.Partition != ""})
		}
	}
	if len(places) == 0 {
		return nil, fmt.Errorf("no selected table has a partition from %s to %s", request.From, request.To)
	}
	return places, nil
}

// oneTable refuses places of several tables: a person answers for an approval or a release, one table at a time.
func oneTable(places []Place) error {
	var names []string
	for _, p := range places {
		names = append(names, p.table.Label())
	}
	if names = slices.Compact(names); len(names) > 1 {
		return history.Refusal("name one table; that selects " + strings.Join(names, ", "))
	}
	return nil
}

// Status says what the history holds of each partition.
func (g *Gate) Status(ctx context.Context, places []Place) ([]report.Standing, error) {
	standings := make([]report.Standing, len(places))
	for i, p := range places {
		var err error
		if standings[i], err = g.StatusAt(ctx, p.table, p.scheduled); err != nil {
			return nil, err
		}
	}
	return standings, nil
}

// StatusAt says what the history holds of the partition that a scheduled time selects.
func (g *Gate) StatusAt(ctx context.Context, table *rule.Table, scheduled time.Time) (report.Standing, error) {
	entry := Place{table: table, scheduled: scheduled}.entry()
	state, err := g.History.Latest(ctx, entry.Name, entry.Partition)
	if err != nil {
		return report.Standing{}, err
	}
	return standing(entry, state), nil
}

func standing(entry result.Table, state *history.State) report.Standing {
	if state == nil || state.Rewriting {
		entry.Verdict, entry.Results = result.Errored, []result.Result{}
		if state == nil {
			return report.Standing{Status: report.Unchecked, Table: entry}
		}
		return report.Standing{Status: report.Rewriting, Table: entry}
	}
	s := report.Standing{Status: string(state.Table.Verdict), MayRun: state.Lets(), RunID: state.RunID, Table: state.Table}
	if s.Approval = state.Approval; s.Approval != nil && s.Verdict != result.Passed {
		s.Status, s.Verdict, s.LastGood = report.Approved, result.Warned, ""
	}
	s.Statements = nil
	s.Results = slices.DeleteFunc(slices.Clone(s.Results), func(r result.Result) bool { return r.Status == result.Pass })
	return s
}

// Approve lets a partition's latest outcome through. When there is nothing to approve, the error is a history.Refusal.
func (g *Gate) Approve(ctx context.Context, places []Place, approval result.Approval) (report.Standing, error) {
	if err := oneTable(places); err != nil {
		return report.Standing{}, err
	}
	entry := places[0].entry()
	approval.At = time.Now().In(g.Project.Zone).Truncate(time.Second)
	// A pass can be approved for a release, but only by name: by the clock it is most likely the wrong day.
	var seen string
	if state, _ := g.History.Latest(ctx, entry.Name, entry.Partition); places[0].named && state != nil && len(state.Table.Unmeasured()) > 0 {
		seen = state.Outcome
	}
	state, err := g.History.ApproveOutcome(ctx, entry.Name, entry.Partition, seen, approval)
	if refusal, ok := errors.AsType[history.Refusal](err); ok {
		err = refusal + history.Refusal(g.otherHeld(ctx, entry))
	}
	if err != nil {
		return report.Standing{}, err
	}
	return standing(entry, state), nil
}

// otherHeld points to the partition that was probably meant, since an approval often comes a day after the block.
func (g *Gate) otherHeld(ctx context.Context, entry result.Table) string {
	const searched = 100
	partitions, _ := g.History.Partitions(ctx, entry.Name, time.Time{}, searched)
	for _, p := range partitions {
		if !p.Lets() && !p.Rewriting && p.Verdict != result.NodeFailed && p.Label != entry.Partition {
			return fmt.Sprintf("\n%s is %s; select it with --partition", p.Label, p.Verdict)
		}
	}
	return ""
}
