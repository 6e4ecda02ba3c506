// Package plan turns the measures that rules ask for into the fewest and cheapest queries, round by round.
// It sends none of them itself.
package plan

import (
	"errors"

	"dqgate/internal/measure"
)

// ErrChanged says that two queries saw different rows.
var ErrChanged = errors.New("the table changed while it was being checked")

// Planner holds the values of one attempt at one table. It is not safe for concurrent use.
type Planner struct {
	traits func(source string) measure.Traits
	// direct puts all that it can into one statement, at some cost in speed. It suits a table that keeps changing.
	direct bool

	asks    map[string]*ask
	waiting []*ask
	retries []*Step
	// counted are the slices whose rows have been counted, in order.
	counted []*ask
	// probed is the slice whose first rows stand for each table.
	probed map[string]measure.Slice
}

// ask is one measure of one slice, and its answer once there is one.
type ask struct {
	slice   measure.Slice
	measure measure.Measure
	// sizing marks a measure on which the choice of a plan depends.
	sizing bool
	// first marks a cheap one that goes ahead of the rest, so that what it decides can still share their scan.
	first bool

	value measure.Value
	err   error
}

// New returns a planner that knows no values.
func New(traits func(source string) measure.Traits, direct bool) *Planner {
	return &Planner{traits: traits, direct: direct, asks: map[string]*ask{}, probed: map[string]measure.Slice{}}
}

// Lookup implements measure.Lookup. A measure that no single query answers is derived from ones that do.
func (p *Planner) Lookup(s measure.Slice, m measure.Measure) (measure.Value, error) {
	derive := strategyOf(m)
	if derive == nil {
		return p.query(s, m, isRows(m))
	}
	key := "derived " + s.Key() + m.Key()
	if known, ok := p.asks[key]; ok {
		return known.value, nil
	}
	r := &reader{planner: p, slice: s}
	r.Lookup = func(s measure.Slice, m measure.Measure) (measure.Value, error) { return p.query(s, m, false) }
	value := derive(r, m)
	if r.Err() != nil {
		return measure.Value{}, r.Err()
	}
	p.asks[key] = &ask{value: value}
	return value, nil
}

// query returns the value of a measure that a query answers directly, or queues it.
func (p *Planner) query(s measure.Slice, m measure.Measure, sizing bool) (measure.Value, error) {
	a := p.askFor(s, m)
	if a.err == nil && a.value.Groups == nil {
		a.err = measure.ErrNotYet
		p.waiting = append(p.waiting, a)
	}
	a.sizing = a.sizing || sizing
	a.slice.Past = a.slice.Past && s.Past
	return a.value, a.err
}

func (p *Planner) askFor(s measure.Slice, m measure.Measure) *ask {
	key := s.Key() + m.Key()
	a, ok := p.asks[key]
	if !ok {
		a = &ask{slice: s, measure: m}
		p.asks[key] = a
	}
	return a
}

func isRows(m measure.Measure) bool {
	return m.Kind == measure.Count && len(m.Of) == 0 && m.Where.IsZero() && m.By.IsZero()
}

// Next returns the queries that are still needed. Each is to be answered or rejected before the next call.
func (p *Planner) Next() []*Step {
	var now, later []*ask
	for _, a := range p.waiting {
		if a.first {
			now = append(now, a)
		} else if errors.Is(a.err, measure.ErrNotYet) {
			later = append(later, a)
		}
	}
	if len(now) == 0 {
		now, later = later, nil
	}
	steps := append(p.retries, p.shareSamples(p.batch(now))...)
	p.waiting, p.retries = later, nil
	return steps
}

// Reject takes a query's own error. A query for several measures or partitions is split and tried again,
// so that a failing expression costs only its own rule, on its own partition.
func (p *Planner) Reject(step *Step, err error) {
	columns, slices := step.columns, len(step.slices)
	switch {
	case len(step.members) > 0:
		p.retries = append(p.retries, step.members...)
	case len(columns) > 1:
		// If even the row count fails, the fault is the table's, and the gate need not wait for the rest.
		if isRows(columns[0][0].measure) {
			p.retries, columns = append(p.retries, p.step(columns[:1])), columns[1:]
		}
		half := (len(columns) + 1) / 2
		p.retries = append(p.retries, p.step(columns[:half]))
		if half < len(columns) {
			p.retries = append(p.retries, p.step(columns[half:]))
		}
	case slices > 1:
		p.retries = append(p.retries, p.step([]column{columns[0][:slices/2]}), p.step([]column{columns[0][slices/2:]}))
	default:
		columns[0][0].err = err
	}
}

// Recount returns queries that count the rows again, of the slices that the filter selects. Answering one
// gives ErrChanged if a count has moved.
func (p *Planner) Recount(doubted func(s measure.Slice, rows int64) bool) []*Step {
	var again []*ask
	for _, a := range p.counted {
		if doubted(a.slice, a.value.Count()) {
			again = append(again, a)
		}
	}
	return p.batch(again)
}

// Sizing is the part of a step on which the choice of later queries depends, or nil.
func (p *Planner) Sizing(step *Step) *Step {
	var columns []column
	for _, c := range step.columns {
		if c[0].sizing {
			columns = append(columns, c)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	return p.step(columns)
}

// count records a slice's rows, as one more query saw them.
func (p *Planner) count(s measure.Slice, rows measure.Number) error {
	a := p.askFor(s, measure.Rows())
	if a.value.Groups == nil {
		a.value, a.err = measure.Single(rows), nil
		p.counted = append(p.counted, a)
	} else if a.value.Number().Cmp(rows) != 0 {
		return ErrChanged
	}
	return nil
}
