package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/result"
	"dqgate/internal/rule"
)

// Peek is a look at the partition that a run would check.
type Peek struct {
	// SQL lists the partition's rows. It is empty where the partition has no files.
	SQL  string
	Rows int64
	// Samples lack the sensitive columns, which Hidden names. They are nil where there is nothing to show.
	Samples *result.Samples
	Hidden  []string
	// Problem says why the partition could not be read.
	Problem string
}

// Peek counts the selected partition of one table, and fetches request.Samples of its rows. No rule runs.
// An error means that the request was wrong.
func (g *Gate) Peek(ctx context.Context, table *rule.Table, request Request) (Peek, error) {
	request.Tables, request.Test = []string{table.Label()}, true
	_, jobs, pool, err := g.prepare(ctx, request)
	if err != nil {
		return Peek{}, err
	}
	defer pool.Close()
	i := slices.IndexFunc(jobs, func(j *job) bool { return j.table == table })
	if i < 0 {
		return Peek{}, errors.New("the table has no rules")
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(time.Duration(table.Timeout), rule.DefaultTimeout))
	defer cancel()
	a := g.newAttempt(ctx, jobs[i], pool, false)
	defer a.scanner.Close()
	t := a.turns[0]
	for a.count(t); t.rows == nil && t.err == nil; a.count(t) {
		if steps := a.Next(); len(steps) > 0 {
			t.err = a.measure(steps)
		} else {
			t.err = errors.New("no query counts the rows; this is a fault in dqgate")
		}
	}
	if t.err != nil {
		return Peek{Problem: g.Redact(t.err.Error())}, nil
	}
	peek := Peek{Rows: *t.rows}
	if t.view == nil {
		return peek, nil
	}
	if sql, err := pool.SQL(table.Source, measure.Listing(t.view.Slice, measure.Expr{}, 0)); err == nil {
		peek.SQL = g.Redact(sql)
	}
	for _, column := range t.view.Columns {
		if table.IsSensitive(column.Name) {
			peek.Hidden = append(peek.Hidden, column.Name)
		}
	}
	if peek.Rows > 0 {
		peek.Samples = a.sample(t.view, rule.Finding{Slice: t.view.Slice, Columns: t.view.Columns})
	}
	return peek, nil
}
