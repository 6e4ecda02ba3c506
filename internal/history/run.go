package history

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"dqgate/internal/result"
)

// ErrNoRun is returned when no run has an id.
var ErrNoRun = errors.New("no such run in the history")

// Run reads a whole run by its id, or by a prefix. A prefix that several runs share gives a Refusal.
func (s *Store) Run(ctx context.Context, id string) (*result.Run, error) {
	run, err := s.head(ctx, id)
	if err != nil {
		return nil, err
	}
	if run.Tables, err = s.tables(ctx, `c.run_id = ?`, run.ID); err != nil {
		return nil, err
	}
	return run, nil
}

// Outline is Run with brief checks in place of the run's tables, of which a backfill has many.
func (s *Store) Outline(ctx context.Context, id string) (*result.Run, []Check, error) {
	run, err := s.head(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	checks, err := selectAs(ctx, s.session, checkRow.check, `SELECT * FROM dq_checks WHERE run_id = ? ORDER BY id`, run.ID)
	return run, checks, err
}

// Detail reads the whole of a check.
func (s *Store) Detail(ctx context.Context, c Check) (*result.Table, error) {
	table, err := first(s.tables(ctx, `c.id = ?`, c.Cursor))
	if table == nil && err == nil {
		err = fmt.Errorf("%w: %q", ErrNoRun, c.RunID)
	}
	return table, err
}

func (s session) head(ctx context.Context, id string) (*result.Run, error) {
	var rows []struct{ ID, Doc string }
	if err := s.all(ctx, &rows, `SELECT id, doc FROM dq_runs WHERE id >= ? ORDER BY id LIMIT 2`, id); err != nil {
		return nil, err
	}
	switch {
	case id == "" || len(rows) == 0 || !strings.HasPrefix(rows[0].ID, id):
		return nil, fmt.Errorf("%w: %q", ErrNoRun, id)
	case rows[0].ID != id && len(rows) > 1 && strings.HasPrefix(rows[1].ID, id):
		return nil, refuse("several runs begin with %q; give more of the id", id)
	}
	var run result.Run
	return &run, decode(rows[0].Doc, &run)
}

// tables reads the checks c that meet a condition, with their results, in the order of their run.
func (s session) tables(ctx context.Context, condition string, args ...any) ([]result.Table, error) {
	// The results are read first: checks that are pruned meanwhile then vanish whole.
	var results []struct {
		CheckID int64 `db:"check_id"`
		Doc     string
		Drift   string `db:"drift_doc"`
	}
	err := s.all(ctx, &results, `
		SELECT r.check_id, r.doc, r.drift_doc FROM dq_checks c JOIN dq_results r ON r.check_id = c.id
		WHERE `+condition+` ORDER BY c.id, r.ordinal`, args...)
	if err != nil {
		return nil, err
	}
	var checks []struct {
		ID  int64
		Doc string
	}
	err = s.all(ctx, &checks, `
		SELECT c.id, d.doc FROM dq_checks c JOIN dq_check_docs d ON d.check_id = c.id
		WHERE `+condition+` ORDER BY c.id`, args...)
	if err != nil {
		return nil, err
	}
	tables := make([]result.Table, len(checks))
	for i, check := range checks {
		if err := decode(check.Doc, &tables[i]); err != nil {
			return nil, err
		}
		tables[i].Results = []result.Result{}
		for ; len(results) > 0 && results[0].CheckID == check.ID; results = results[1:] {
			var r result.Result
			if err := errors.Join(decode(results[0].Doc, &r), decode(results[0].Drift, &r.Drift)); err != nil {
				return nil, err
			}
			tables[i].Results = append(tables[i].Results, r)
		}
	}
	return tables, nil
}
