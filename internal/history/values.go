package history

import (
	"context"
	"slices"
	"time"

	"dqgate/internal/result"
)

// RuleKey identifies a result within its table.
type RuleKey struct {
	ID     string `db:"rule_id"`
	Column string `db:"column_name"`
	Metric string
}

// KeyOf is the key of a result.
func KeyOf(r result.Result) RuleKey { return RuleKey{r.ID, r.Column, r.Metric} }

// Value is a rule's result in one partition's latest full run. The result has no Drift; its run does.
type Value struct {
	Partition string
	Period    time.Time
	RunID     string
	Result    result.Result
}

// Values lists a rule's results in the limit partitions up to the period until (zero for the newest), oldest first.
func (s *Store) Values(ctx context.Context, table string, rule RuleKey, until time.Time, limit int) ([]Value, error) {
	var rows []struct {
		Label  string
		Period micros
		RunID  string `db:"run_id"`
		Doc    string
	}
	err := s.all(ctx, &rows, `
		SELECT p.label, p.period, p.run_id, r.doc
		FROM (SELECT label, period, run_id, check_id FROM dq_partitions
			WHERE table_name = ? AND period <= ? ORDER BY period DESC LIMIT ?) p
		CROSS JOIN dq_results r
		WHERE r.rule_id = ? AND r.check_id = p.check_id AND r.column_name = ? AND r.metric = ?
		ORDER BY p.period`, table, orEnd(until), limit, rule.ID, rule.Column, rule.Metric)
	if err != nil {
		return nil, err
	}
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = Value{Partition: row.Label, Period: row.Period.time(), RunID: row.RunID}
		if err := decode(row.Doc, &values[i].Result); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Blockers lists up to limit of the results that stopped a partition's latest full run.
func (s *Store) Blockers(ctx context.Context, p Partition, limit int) ([]result.Result, error) {
	var docs []string
	err := s.all(ctx, &docs, `SELECT doc FROM dq_results WHERE check_id = ? AND status IN ('fail', 'error') ORDER BY status DESC, ordinal`,
		p.checkID)
	if err != nil {
		return nil, err
	}
	var blockers []result.Result
	for ; len(docs) > 0 && len(blockers) < limit; docs = docs[1:] {
		var r result.Result
		if err := decode(docs[0], &r); err != nil {
			return nil, err
		}
		if r.Blocks() {
			blockers = append(blockers, r)
		}
	}
	return blockers, nil
}

// Cell is a result in brief. Its status is empty where the rule did not run.
type Cell struct {
	Status result.Status
	Value  *float64
	Unit   result.Unit
}

// GridRow is one rule's cells, one for each partition asked for.
type GridRow struct {
	Rule  RuleKey
	Cells []Cell
}

// Grid lists every rule's status and value in some partitions of a table, in the order of the last recorded run.
func (s *Store) Grid(ctx context.Context, partitions []Partition) ([]GridRow, error) {
	if len(partitions) == 0 {
		return nil, nil
	}
	checks := make([]any, len(partitions))
	for i, p := range partitions {
		checks[i] = p.checkID
	}
	var cells []struct {
		CheckID int64 `db:"check_id"`
		RuleKey
		Cell
	}
	err := s.all(ctx, &cells, `
		SELECT check_id, rule_id, column_name, metric, status, value, unit FROM dq_results
		WHERE check_id IN `+marks(len(checks))+` ORDER BY check_id DESC, ordinal`, checks...)
	if err != nil {
		return nil, err
	}
	var grid []GridRow
	rowOf := map[RuleKey]int{}
	for _, c := range cells {
		row, known := rowOf[c.RuleKey]
		if !known {
			row, rowOf[c.RuleKey] = len(grid), len(grid)
			grid = append(grid, GridRow{c.RuleKey, make([]Cell, len(partitions))})
		}
		grid[row].Cells[slices.Index(checks, any(c.CheckID))] = c.Cell
	}
	return grid, nil
}
