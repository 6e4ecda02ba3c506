package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v7"

	"dqgate/internal/history"
	"dqgate/internal/partition"
	"dqgate/internal/plan"
	"dqgate/internal/result"
	"dqgate/internal/rule"
	"dqgate/internal/scan"
)

const defaultRetries = 2

// check takes one table's partitions to their verdicts, and returns the points that the history is to keep.
func (g *Gate) check(ctx context.Context, j *job, pool *scan.Pool) ([]result.Table, []history.Point) {
	started := time.Now()
	a, statements := g.attemptWithRetries(ctx, j, pool)
	tables := make([]result.Table, len(a.turns))
	for i, t := range a.turns {
		tables[i] = a.report(t)
		t.exported.addTo(&tables[i])
		// Partitions that were read together share their queries; the newest lists them.
		tables[i].Queries, tables[i].Seconds = len(statements), time.Since(started).Seconds()
		g.conclude(ctx, j, &tables[i])
	}
	tables[len(tables)-1].Statements = statements
	return tables, a.kept()
}

// attemptWithRetries starts the table again after a transient error, since a new connection sees a new snapshot.
// Rules that it could not finish are errors.
func (g *Gate) attemptWithRetries(ctx context.Context, j *job, pool *scan.Pool) (a *attempt, statements []result.Statement) {
	timeout := cmp.Or(time.Duration(j.table.Timeout), rule.DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	retries := defaultRetries
	if j.table.Retries != nil {
		retries = *j.table.Retries
	}
	var direct bool
	var last error
	_, err := backoff.Retry(limited, func() (none struct{}, err error) {
		a = g.newAttempt(limited, j, pool, direct)
		if err = a.run(); err == nil {
			err = g.export(a, retries > 0)
		}
		a.scanner.Close()
		statements = append(statements, a.scanner.Statements()...)
		changed := errors.Is(err, plan.ErrChanged)
		if limited.Err() == nil {
			last = err
		}
		switch {
		case err == nil || scan.Busy(err):
		case changed && !direct:
			direct = true
		case (changed || scan.Transient(err)) && retries > 0:
			retries--
		default:
			err = backoff.Permanent(err)
		}
		return none, err
	}, backoff.WithMaxElapsedTime(0), backoff.WithBackOff(&backoff.ExponentialBackOff{
		InitialInterval: 300 * time.Millisecond, RandomizationFactor: 0.3, Multiplier: 2, MaxInterval: 5 * time.Second,
	}))
	switch {
	case err == nil:
		return a, statements
	case ctx.Err() != nil:
		err = errors.New("the run was interrupted")
	case limited.Err() != nil && scan.Transient(last):
		err = fmt.Errorf("timed out after %s: %w", partition.Duration(timeout), last)
	case limited.Err() != nil:
		err = fmt.Errorf("timed out after %s; the query was slow, or waited for a lock", partition.Duration(timeout))
	}
	a.abandon(backoff.LastError(err))
	return a, statements
}

// conclude decides a partition, in the light of its approvals.
func (g *Gate) conclude(ctx context.Context, j *job, t *result.Table) {
	for i := range t.Results {
		t.Results[i].Message = g.Redact(t.Results[i].Message)
	}
	if t.Decide(); t.Verdict == result.Passed || j.request.Test {
		return
	}
	// Without a readable history there is no approval, and the verdict stands.
	if t.Approval, _ = g.History.ApprovalOf(ctx, t); t.Approval != nil {
		t.Decide()
	}
	if t.Verdict == result.Blocked {
		t.LastGood, _ = g.History.LastGood(ctx, t.Name, t.Period)
	}
}
