package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"dqgate/internal/history"
	"dqgate/internal/rule"
)

// past is a table's history as its rules see it: what is stored, under what the attempt has added.
// A replay is therefore the same as running each day in turn.
type past struct {
	ctx       context.Context
	store     *history.Store
	name      string
	remeasure bool
	// lookahead is the newest period that the attempt will ask about; a replay reads up to it at once.
	lookahead time.Time
	newest    time.Time

	series  map[string]*series
	tags    map[string]*rule.Tag
	rebases func() ([]history.Rebase, error)
	hashKey func() ([]byte, error)
}

type series struct {
	stored, added map[int64]rule.Point
	// read lists the spans of periods that stored covers.
	read [][2]time.Time
}

func newPast(ctx context.Context, store *history.Store, j *job) *past {
	p := &past{ctx: ctx, store: store, name: j.table.Label(), remeasure: j.request.Remeasure, newest: j.newest,
		series: map[string]*series{}, tags: map[string]*rule.Tag{}}
	if len(j.times) > 1 {
		p.lookahead = j.table.At(j.times[len(j.times)-1]).Start
	}
	p.rebases = sync.OnceValues(func() ([]history.Rebase, error) { return store.Rebases(ctx, p.name) })
	p.hashKey = sync.OnceValues(func() ([]byte, error) { return store.HashKey(ctx) })
	return p
}

func (p *past) open(name string) *series {
	if p.series[name] == nil {
		p.series[name] = &series{stored: map[int64]rule.Point{}, added: map[int64]rule.Point{}}
	}
	return p.series[name]
}

func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the history cannot be read: %w", err)
}

// Points implements rule.Past.
func (p *past) Points(name string, from, to time.Time) ([]rule.Point, error) {
	s := p.open(name)
	if !slices.ContainsFunc(s.read, func(span [2]time.Time) bool { return !from.Before(span[0]) && !to.After(span[1]) }) {
		until := to
		if p.lookahead.After(to) {
			until = p.lookahead
		}
		points, err := p.store.Points(p.ctx, name, from, until)
		if err != nil {
			return nil, unreadable(err)
		}
		for _, point := range points {
			s.stored[point.Period.Unix()] = rule.Point{Series: name, Period: point.Period, Data: point.Data}
		}
		s.read = append(s.read, [2]time.Time{from, until})
	}
	periods := []int64{from.Unix()}
	if !from.Equal(to) {
		periods = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(s.stored)), maps.Keys(s.added)))))
	}
	var points []rule.Point
	for _, period := range periods {
		point, ok := s.added[period]
		if !ok {
			point, ok = s.stored[period]
		}
		if ok && period >= from.Unix() && period <= to.Unix() {
			points = append(points, point)
		}
	}
	return points, nil
}

// Rebased implements rule.Past.
func (p *past) Rebased(name string) (periods []time.Time, err error) {
	rebases, err := p.rebases()
	for _, rebase := range rebases {
		if rebase.Series == name {
			periods = append(periods, rebase.Period)
		}
	}
	return periods, unreadable(err)
}

// Tag implements rule.Past.
func (p *past) Tag(name string) (*rule.Tag, error) {
	if tag, ok := p.tags[name]; ok {
		return tag, nil
	}
	stored, err := p.store.Tag(p.ctx, p.name, name)
	if err != nil {
		return nil, unreadable(err)
	}
	if p.tags[name] = nil; stored != nil {
		p.tags[name] = &rule.Tag{From: stored.FromScheduled, To: stored.ToScheduled}
	}
	return p.tags[name], nil
}

// HashKey implements rule.Past.
func (p *past) HashKey() ([]byte, error) {
	key, err := p.hashKey()
	return key, unreadable(err)
}

// Remeasure implements rule.Past.
func (p *past) Remeasure() bool { return p.remeasure }

// Newest implements rule.Past.
func (p *past) Newest() time.Time { return p.newest }

func (p *past) add(points ...rule.Point) {
	for _, point := range points {
		s := p.open(point.Series)
		point.Reach = max(point.Reach, s.added[point.Period.Unix()].Reach)
		s.added[point.Period.Unix()] = point
	}
}

// forget drops what the attempt has added.
func (p *past) forget() { clear(p.series) }

// kept lists what the attempt has added, in an order that keeps concurrent writers from deadlock.
func (p *past) kept() (points []history.Point) {
	for _, name := range slices.Sorted(maps.Keys(p.series)) {
		added := p.series[name].added
		for _, period := range slices.Sorted(maps.Keys(added)) {
			point := added[period]
			points = append(points, history.Point{Table: p.name, Series: name, Period: point.Period, Reach: point.Reach, Data: point.Data})
		}
	}
	return points
}
