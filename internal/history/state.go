package history

import (
	"context"
	"time"

	"dqgate/internal/result"
)

// State is a partition's latest full run, and what has happened to the partition since.
type State struct {
	// RunID is empty if the partition is being written for the first time.
	RunID   string
	Table   result.Table
	Outcome string
	// Approval is the newest one that matches Outcome.
	Approval  *result.Approval
	Rewriting bool
	// Pruned is set when the run is gone. Table then holds its verdict, rows and q_score, and no results.
	Pruned bool
}

// Lets reports whether downstream tasks may read the partition. A nil State, never checked, does not.
func (s *State) Lets() bool {
	return s != nil && !s.Rewriting && (s.Table.Verdict.Lets() || s.Approval != nil)
}

// Latest is the state of a partition, or nil if it has had no full run and is not being written.
func (s *Store) Latest(ctx context.Context, table, partition string) (*State, error) {
	return s.state(ctx, `WHERE table_name = ? AND label = ?`, table, partition)
}

// Previous is the state of the newest checked partition before a period, or nil.
func (s *Store) Previous(ctx context.Context, table string, period time.Time) (*State, error) {
	return s.state(ctx, `WHERE table_name = ? AND period < ? AND run_id <> '' ORDER BY period DESC LIMIT 1`, table, period)
}

func (s *Store) state(ctx context.Context, clauses string, args ...any) (*State, error) {
	p, err := first(s.partitions(ctx, clauses, args...))
	if p == nil {
		return nil, err
	}
	return s.StateOf(ctx, *p)
}

// StateOf reads the whole state behind a partition's brief status.
func (s *Store) StateOf(ctx context.Context, p Partition) (*State, error) {
	state := &State{RunID: p.RunID, Outcome: p.outcome, Rewriting: p.Rewriting}
	state.Table = result.Table{Name: p.Table, Partition: p.Label, Period: p.Period, Results: []result.Result{}}
	if p.RunID == "" {
		return state, nil
	}
	table, err := first(s.tables(ctx, `c.id = ?`, p.checkID))
	if err != nil {
		return nil, err
	}
	if state.Pruned = table == nil; state.Pruned {
		t := &state.Table
		t.ScheduledAt, t.Verdict, t.Rows, t.QScore, t.Domain, t.Weight = p.ScheduledAt, p.Verdict, p.Rows, p.QScore, p.Domain, p.Weight
	} else {
		state.Table = *table
	}
	if p.Approved || p.Verdict == result.Passed {
		if state.Approval, err = s.Approval(ctx, p.Table, p.Label, p.outcome); err != nil {
			return nil, err
		}
	}
	return state, nil
}
