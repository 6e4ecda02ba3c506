package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/plan"
	"dqgate/internal/result"
	"dqgate/internal/scan"
)

// Preview is what a run would do with one table.
type Preview struct {
	Table       string    `json:"table"`
	Source      string    `json:"source"`
	Partition   string    `json:"partition"`
	ScheduledAt time.Time `json:"scheduled_at"`
	// Rows is nil where they were not counted.
	Rows *int64 `json:"rows"`
	// SQL holds the queries of a partition in which no rule finds a fault. A fault may take further ones.
	SQL []string `json:"sql"`
	// Problems are the rules that cannot be checked.
	Problems []result.Result `json:"problems"`
	// Unreachable is set where the engine did not answer.
	Unreachable bool `json:"-"`
}

// Preview plans a run. It reads the catalogue, and sends only the queries on which the choice of a plan
// depends: a row count, and the span of an integer key.
func (g *Gate) Preview(ctx context.Context, request Request) ([]Preview, error) {
	return g.preview(ctx, request, func(a *attempt, step *plan.Step) *plan.Step { return a.Sizing(step) })
}

// Lint checks the rules against the catalogue, and has the engine parse and bind their SQL. It reads no rows.
func (g *Gate) Lint(ctx context.Context, request Request) ([]Preview, error) {
	return g.preview(ctx, request, func(_ *attempt, step *plan.Step) *plan.Step {
		step.Query.Where = measure.And(measure.Never(), step.Query.Where)
		return step
	})
}

// CheckSources reports a source whose DSN names no engine. It passes over one whose variables are not set.
func (g *Gate) CheckSources() error {
	pool := scan.NewPool(g.Project.DSN)
	for _, name := range g.Project.SourceNames() {
		if _, unset := g.Project.DSN(name); unset == nil {
			if err := pool.Check(name); err != nil {
				return fmt.Errorf("the source %s: %w", name, err)
			}
		}
	}
	return nil
}

func (g *Gate) preview(ctx context.Context, request Request, send func(*attempt, *plan.Step) *plan.Step) ([]Preview, error) {
	_, jobs, pool, err := g.prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	previews := make([]Preview, len(jobs))
	for i, j := range jobs {
		previews[i] = g.previewTable(ctx, j, pool, send)
	}
	return previews, nil
}

func (g *Gate) previewTable(ctx context.Context, j *job, pool *scan.Pool, send func(*attempt, *plan.Step) *plan.Step) Preview {
	a := g.newAttempt(ctx, j, pool, false)
	defer a.scanner.Close()
	t := a.turns[0]
	entry := j.entry(t.scheduled)
	p := Preview{Table: entry.Name, Source: entry.Source, Partition: entry.Partition, ScheduledAt: t.scheduled, SQL: []string{}, Problems: []result.Result{}}
	// A rule's findings come only once all of its columns have their values; its errors do not wait.
	problems := map[string]bool{}
	for steps := []*plan.Step{nil}; len(steps) > 0 && t.err == nil; {
		a.count(t)
		for _, r := range j.rules {
			if t.view == nil || r.NeedsScore() {
				continue
			}
			findings, _ := r.Judge(t.view, nil)
			for _, finding := range findings {
				if res := finding.Result; res.Status == result.Error && !problems[res.ID+res.Column] {
					problems[res.ID+res.Column], p.Problems = true, append(p.Problems, res)
				}
			}
		}
		steps = a.Next()
		var sent []*plan.Step
		for _, step := range steps {
			sql, err := pool.SQL(step.Source, step.Query)
			if err != nil {
				a.Reject(step, err)
				continue
			}
			p.SQL = append(p.SQL, sql)
			if part := send(a, step); part != nil {
				sent = append(sent, part)
			}
		}
		t.err = errors.Join(t.err, a.measure(sent))
	}
	if p.Rows = t.rows; t.err != nil {
		p.Unreachable = scan.Transient(t.err)
		p.Problems = append(p.Problems, result.Result{Status: result.Error, Message: t.err.Error()})
	}
	for i := range p.Problems {
		p.Problems[i].Message = g.Redact(p.Problems[i].Message)
	}
	return p
}
