package rule

import (
	"maps"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// shiftCycles is how long a failed level lasts before it is accepted.
const shiftCycles = 7

// shift is a change of level that was accepted, by a user or by lasting.
type shift struct {
	period time.Time
	standing
}

// shifts lists the group's accepted changes of level after the period, oldest first. Each starts from the level
// that the one before it left, so a change counts once though several of its partitions are rebased together.
func (t *track[T]) shifts(after time.Time, group string) []shift {
	found := t.recordedShifts(after, group)
	for from := after; ; found = t.recordedShifts(from, group) {
		oldest := from
		for _, s := range found {
			for _, asOf := range s.AsOf {
				if asOf < oldest.Unix() {
					oldest = time.Unix(asOf, 0)
				}
			}
		}
		if oldest.Equal(from) {
			break
		}
		from = oldest
	}
	for i, s := range found {
		found[i].Expected = maps.Clone(s.Expected)
		for baseline, asOf := range s.AsOf {
			if expected, ok := s.Expected[baseline]; ok {
				found[i].Expected[baseline] = atNewLevel(expected, time.Unix(asOf, 0), baseline, found[:i])
			}
		}
	}
	return slices.DeleteFunc(found, func(s shift) bool { return !s.period.After(after) })
}

func (t *track[T]) recordedShifts(after time.Time, group string) (found []shift) {
	t.loadMarks(after)
	for period, m := range t.marks.earlier {
		if s, ok := m.Groups[group]; ok && period > after.Unix() && (s.Shifted || t.marks.rebased[period]) {
			found = append(found, shift{period: time.Unix(period, 0), standing: s})
		}
	}
	slices.SortFunc(found, func(a, b shift) int { return a.period.Compare(b.period) })
	return found
}

// atNewLevel carries a value from before accepted shifts over to the present level. Scaling it, where
// dropping it would be simpler, keeps the weekly season: a Saturday is still compared with a Saturday.
func atNewLevel(value measure.Number, period time.Time, baseline string, shifts []shift) measure.Number {
	for _, s := range shifts {
		expected, breached := s.Expected[baseline]
		switch {
		case !breached || !s.period.After(period):
		case expected.Sign() == 0 || expected.Sign() == -s.Observed.Sign():
			value = value.Add(s.Observed.Sub(expected))
		default:
			value = value.Mul(s.Observed.Div(expected))
		}
	}
	return value
}

// lasting reports whether a failing value agrees with a failed level that began shiftCycles or more
// cycles ago, and has failed ever since: in every partition, or else seasonally, in every one of its weekday or hour.
// A seasonal shift says nothing of the level of the other partitions.
func (t *track[T]) lasting(b Baseline, group string, agrees func(earlier T) bool) (lasting, seasonal bool) {
	if t.lastingAlong(t.Table.Cycle(), 1, 1, group, agrees) {
		return true, false
	}
	unit, stride := b.unit, b.count
	if b.window || b.monthStart || unit == "" {
		unit, stride = partition.Day, 7
	}
	seasonal = t.lastingAlong(unit, stride, 2, group, agrees)
	return seasonal, seasonal
}

func (t *track[T]) lastingAlong(unit partition.Cycle, stride, atLeast int, group string, agrees func(T) bool) bool {
	began := t.Table.Cycle().Add(t.Partition.Start, -shiftCycles)
	var failures, unjudged int
	for scheduled, at := range t.stepsBack(unit, stride) {
		if _, judged := t.markAt(at.Start); !judged {
			if p := t.stored(at); unjudged >= t.patience() || (p != nil && p.state == held) {
				return false
			}
			unjudged++
			continue
		}
		if !t.failedAt(at.Start, group) {
			return false
		}
		if failures, unjudged = failures+1, 0; failures >= atLeast && !at.Start.After(began) {
			p := t.load(scheduled, at)
			if p.state == held && agrees(p.Value) {
				return true
			}
			// A week's worth covers every season; older failures belong to another level.
			if began.Sub(at.Start) >= 7*24*time.Hour {
				return false
			}
		}
	}
	return false
}

// settle records a group's judgement. A failure at a lasting level becomes a warning, and is accepted.
// Expected holds what each breached baseline expected; it may be nil for values that are not numbers.
func (t *track[T]) settle(res *result.Result, group string, s standing, lasting func() bool) {
	// A warning that escalates is no baseline either, and would be repeated for ever.
	failing := res.Status == result.Fail || (res.Status == result.Warn && t.Rule.EscalateAfter > 0 && !s.New)
	if failing && lasting() {
		res.Status, s.Shifted = result.Warn, true
		res.Message += "; the level has shifted, and is accepted from now on"
	} else if failing && t.failedLastTime(group) {
		res.Message += "; it failed last time too: if this is the new normal, run dqgate approve --rebase"
	}
	s.Status = res.Status
	t.stand(group, s)
}
