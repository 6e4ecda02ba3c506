package rule

import (
	"errors"
	"maps"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// errMovedOn makes a result pending.
var errMovedOn = errors.New("the rule reads the whole table, which has moved on since this partition; no value was recorded then")

// track is the values of one measurement over a table's partitions. T is stored as JSON.
type track[T any] struct {
	*Check
	// Value is this partition's.
	Value T

	values  string
	reach   time.Duration
	measure func(Scope) T
	loaded  map[int64]*point[T]
}

// point is a track's value in an earlier partition.
type point[T any] struct {
	partition.Partition
	Value T
	state pointState
	// scheduled is set by load.
	scheduled time.Time
}

type pointState int

const (
	held    pointState = iota
	missing            // no rows, or no record
	excused            // empty, and either allowed or already blocked for it
	awaited            // asked for, or failed: see Err
)

// newTrack measures this partition, and opens the history. What is measured is all that decides the value;
// terms are all that decides the verdict. The function leaves its errors in the scope that it is given.
func newTrack[T any](c *Check, what, terms string, reach time.Duration, measure func(Scope) T) *track[T] {
	t := &track[T]{Check: c, values: c.series(what), reach: reach, measure: measure, loaded: map[int64]*point[T]{}}
	if t.movedOn() {
		if c.recalled = c.recall(t.values, c.Partition.Start, &t.Value); !c.recalled {
			c.Stop(errMovedOn)
		}
	} else if t.Value = measure(c.Scope); c.Err() == nil {
		c.keep(t.values, c.Partition.Start, reach, t.Value)
	}
	c.openMarks(digest(t.values, c.Rule.KindName, terms), reach)
	return t
}

func (t *track[T]) measurable() bool {
	return t.Table.HasPast() && !t.Rule.Partition.None() && !t.timeless
}

// movedOn reports whether the value is the whole table's, and a later partition has been checked. Measured now, it
// would replace the history with today's value, and leave today nothing to differ from.
func (t *track[T]) movedOn() bool {
	if t.measurable() || !t.Table.HasPast() {
		return false
	}
	if t.World.Newest().After(t.Partition.Start) {
		return true
	}
	// The clock bounds the search, or one run for a mistyped year would silence the rule until then.
	later, err := t.World.Points(t.values, t.Partition.Start.Add(time.Second), t.Table.At(t.World.Now()).Start)
	t.Stop(err)
	return len(later) > 0
}

// stored is the partition's point as far as the history knows it, or nil.
func (t *track[T]) stored(at partition.Partition) *point[T] {
	if p, ok := t.loaded[at.Start.Unix()]; ok {
		return p
	}
	p := &point[T]{Partition: at}
	var rows int64
	switch {
	case t.measurable() && t.World.Remeasure():
		return nil
	case t.recall(t.almanac().rowsSeries, at.Start, &rows) && rows == 0:
		p.state = excused
	case !t.recall(t.values, at.Start, &p.Value):
		return nil
	}
	t.loaded[at.Start.Unix()] = p
	return p
}

// load is the partition's point, measured and kept if the history lacks it.
func (t *track[T]) load(scheduled time.Time, at partition.Partition) *point[T] {
	if p := t.stored(at); p != nil {
		p.scheduled = scheduled
		return p
	}
	p := &point[T]{Partition: at, state: missing, scheduled: scheduled}
	t.loaded[at.Start.Unix()] = p
	if t.Table.AllowsEmpty(at.Start) {
		p.state = excused
	}
	if !t.measurable() {
		return p
	}
	view, err := t.asBaseline(scheduled)
	if err == nil {
		scope := t.Rule.scope(view)
		p.Value = t.measure(scope)
		var rows measure.Value
		if rows, err = t.World.Lookup(view.Slice, measure.Rows()); err == nil && rows.Count() == 0 {
			return p
		} else if err == nil {
			err = scope.Err()
			if t.World.Remeasure() { // it may be on record as empty
				t.finding.Points = append(t.finding.Points, t.Table.RowsPoint(at, rows.Count()))
			}
		}
	}
	switch {
	case err == nil:
		p.state = held
		t.keep(t.values, at.Start, t.reach, p.Value)
	case !errors.Is(err, measure.ErrNoFiles) && !errors.Is(err, errNoColumn):
		p.state = awaited
		t.Stop(err)
	}
	return p
}

// baseline returns the accepted points of a baseline, newest first, and the number of its own partitions
// that are missing. Where fewer than need are usable, earlier ones stand in. Check Err before judging them.
func (t *track[T]) baseline(b Baseline, group string, need int, usable func(T) bool) (points []*point[T], gaps int) {
	steps, span := b.steps(t.Check)
	if span > 1 && b.tag == "" {
		t.prefetch(b.reach(t.Check))
	}
	var step, awaiting, barren int
	for scheduled, at := range steps {
		// After an empty partition more may follow: ask for a batch of them, and not for one a round.
		if step++; step > span && (len(points) >= need || barren > t.patience() || (awaiting > 0 && barren == 0)) {
			break
		}
		if b.tag == "" && t.failedAt(at.Start, group) {
			barren = 0
			continue
		}
		switch p := t.load(scheduled, at); {
		case p.state == held && usable(p.Value):
			points, barren = append(points, p), 0
		case p.state == awaited:
			if awaiting++; barren > 0 {
				barren++
			}
		default:
			if barren++; step <= span && p.state != excused {
				gaps++
			}
		}
	}
	return points, gaps
}

// prefetch reads a window's points with one query, where each would take its own.
func (t *track[T]) prefetch(reach time.Duration) {
	for _, series := range []string{t.values, t.almanac().rowsSeries} {
		_, err := t.World.Points(series, t.Partition.Start.Add(-reach-time.Hour), t.Partition.Start.Add(-time.Second))
		t.Stop(err)
	}
}

func (t *track[T]) failedLastTime(group string) bool {
	periods := slices.Collect(maps.Keys(t.marks.earlier))
	return len(periods) > 0 && t.failedAt(time.Unix(slices.Max(periods), 0), group)
}

// failedGroups lists the groups that have failed lately; one that vanished is in no later value.
func (t *track[T]) failedGroups() measure.Groups {
	groups := measure.Groups{}
	for _, m := range t.marks.earlier {
		for group := range m.Groups {
			groups[group] = measure.Number{}
		}
	}
	return groups
}

// noBaseline is the result where the history is too short to judge.
func (t *track[T]) noBaseline(message string) result.Result {
	res := result.Result{Status: result.Pending, Message: message}
	if !t.measurable() {
		res.Hint = "without a partition there is no past to measure; the history grows with each run"
	}
	return res
}
