package gate

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"dqgate/internal/measure"
	"dqgate/internal/plan"
	"dqgate/internal/rule"
	"dqgate/internal/scan"
)

// queriesAtOnce is how many of a table's queries run together. Engines run each on many cores already;
// a second one fills the gaps.
const queriesAtOnce = 2

// connectionCost is how long a query may run before the next one is worth a connection of its own.
const connectionCost = 25 * time.Millisecond

// attempt is one try at a table: rounds of asking and measuring, until every rule is judged.
// It is the rules' World.
type attempt struct {
	*job
	*past
	*plan.Planner
	ctx     context.Context
	pool    *scan.Pool
	scanner *scan.Scanner
	turns   []*turn
	// direct is set where the table keeps changing, and as few statements as possible must do.
	direct bool

	relations map[string]described
	// lost is a transient error of the catalogue, which ends the attempt.
	lost error
	// unconfirmed holds the sources that have answered a query which did not count its rows.
	unconfirmed map[string]bool
	memo        map[string]any
}

type described struct {
	relation *measure.Relation
	err      error
}

func (g *Gate) newAttempt(ctx context.Context, j *job, pool *scan.Pool, direct bool) *attempt {
	a := &attempt{
		job: j, past: newPast(ctx, g.History, j), Planner: plan.New(pool.Traits, direct),
		ctx: ctx, direct: direct, pool: pool, scanner: pool.Scanner(j.table.Zone), relations: map[string]described{}, unconfirmed: map[string]bool{},
	}
	for _, scheduled := range j.times {
		a.turns = append(a.turns, &turn{scheduled: scheduled, findings: make([][]rule.Finding, len(j.rules))})
	}
	return a
}

// Now implements rule.World.
func (a *attempt) Now() time.Time { return a.now }

// Memo implements rule.World.
func (a *attempt) Memo() map[string]any {
	if a.memo == nil {
		a.memo = map[string]any{}
	}
	return a.memo
}

// Describe implements rule.World.
func (a *attempt) Describe(source string, from measure.Expr) (*measure.Relation, error) {
	d, ok := a.relations[source+from.Key()]
	if !ok {
		d.relation, d.err = a.scanner.Describe(a.ctx, source, from)
		a.relations[source+from.Key()] = d
		if scan.Transient(d.err) && a.lost == nil {
			a.lost = d.err
		}
	}
	return d.relation, d.err
}

// run returns an error only where the attempt as a whole has failed.
func (a *attempt) run() error {
	for {
		finished := a.advance()
		if err := errors.Join(a.ctx.Err(), a.lost); err != nil {
			return err
		}
		if finished {
			break
		}
		steps := a.Next()
		if len(steps) == 0 {
			return errors.New("a rule waits for a value that no query gives; this is a fault in dqgate")
		}
		if err := a.measure(steps); err != nil {
			return err
		}
	}
	a.drawSamples()
	return a.confirm()
}

// measure runs a round of queries, and gives the planner their rows.
func (a *attempt) measure(steps []*plan.Step) error {
	rows, errs := make([][][]any, len(steps)), make([]error, len(steps))
	group, ctx := errgroup.WithContext(a.ctx)
	group.SetLimit(queriesAtOnce)
	var previous chan struct{}
	for i, step := range steps {
		if previous != nil && a.pool.Traits(step.Source).CostlyConnections {
			select {
			case <-previous:
			case <-time.After(connectionCost):
			}
		}
		ended := make(chan struct{})
		previous = ended
		group.Go(func() error {
			defer close(ended)
			if rows[i], errs[i] = a.scanner.Rows(ctx, step.Source, step.Query); scan.Transient(errs[i]) {
				return errs[i]
			}
			return nil
		})
	}
	if err := errors.Join(group.Wait(), a.ctx.Err()); err != nil {
		return err
	}
	for i, step := range steps {
		if errs[i] != nil {
			a.Reject(step, errs[i])
		} else if err := a.Answer(step, rows[i]); err != nil {
			return err
		} else {
			a.unconfirmed[step.Source] = a.unconfirmed[step.Source] || !step.CountsRows()
		}
	}
	return nil
}

// confirm counts the rows again where they may have changed between queries. A snapshot rules that out, with one
// exception: a table that was truncated and loaded while the snapshot waited for its lock looks empty in it.
func (a *attempt) confirm() error {
	steps := a.Recount(func(s measure.Slice, rows int64) bool {
		switch isolation := a.pool.Traits(s.Source).Isolation; {
		case s.Past || (isolation == measure.Locked && !s.From.Has(measure.OpFiles)):
			return false
		case isolation == measure.Snapshot:
			return rows == 0
		default:
			return a.unconfirmed[s.Source]
		}
	})
	if slices.ContainsFunc(steps, func(s *plan.Step) bool { return a.pool.Traits(s.Source).Isolation == measure.Snapshot }) {
		a.scanner.Close()
	}
	for _, step := range steps {
		rows, err := a.scanner.Rows(a.ctx, step.Source, step.Query)
		if err == nil {
			err = a.Answer(step, rows)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
