package rule

import (
	"fmt"
	"math"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/stats"
)

// series is the history of one group that a forecast may use.
type series struct {
	points []stats.Point
	// cycles is how far back it reaches.
	cycles int
	// seen is set if the group has had rows since its last accepted shift.
	seen bool
}

// history reaches back through the window until a tenth of it is missing.
func (f forecast) history(group string) (s series) {
	past := f.past
	points, _ := past.baseline(f.window, group, fewestValues, func(measure.Groups) bool { return true })
	if len(points) == 0 {
		return s
	}
	oldest := points[len(points)-1].Start
	shifts := past.shifts(oldest.Add(-time.Second), group)
	var gaps, lastAge, sinceBirth int
	var vanished bool
	for _, at := range past.stepsBack(past.Table.Cycle(), 1) {
		p := past.loaded[at.Start.Unix()]
		if p != nil && p.state == missing {
			gaps++
		}
		if at.Start.Before(oldest) || 10*gaps >= f.window.count && gaps > 0 {
			break
		}
		// The hour that daylight saving repeats has the age of its twin.
		age := ageOf(at.Start, past.Partition.Start, past.Table)
		if p == nil || p.state != held || past.failedAt(at.Start, group) || age <= lastAge {
			continue
		}
		value, present := f.gauge.of(p.Value, group)
		point := stats.Point{Age: age, Value: value.Float64()}
		if i := slices.IndexFunc(shifts, func(s shift) bool { return s.period.Equal(at.Start) }); i >= 0 {
			point.NewPhase = shifts[i].Expected[ofPhase].Finite()
			point.NewLevel = !point.NewPhase && shifts[i].Expected[ofLevel].Finite()
			vanished = vanished || !present && !point.NewPhase
		}
		if value.Finite() {
			s.points = append(s.points, point)
		}
		if lastAge = age; present && !vanished {
			s.seen, sinceBirth = true, len(s.points)
		}
	}
	if s.cycles = lastAge; s.seen && f.By != "" && sinceBirth > 0 && len(s.points)-sinceBirth >= shiftCycles {
		// A group's history begins with its first rows, not with the zeros before them.
		s.points = s.points[:sinceBirth]
		s.cycles = s.points[sinceBirth-1].Age
	}
	slices.Reverse(s.points)
	return s
}

func (s series) lack(least int, cycle partition.Cycle) string {
	return fmt.Sprintf("a forecast needs %d %ss of history with few gaps, and there %s %d", least, cycle,
		plural(int64(len(s.points)), "is", "are"), len(s.points))
}

// ageOf counts cycles by the wall clock, which is what seasons follow.
func ageOf(then, now time.Time, table *Table) int {
	then, now = then.In(table.Zone), now.In(table.Zone)
	_, offsetThen := then.Zone()
	_, offsetNow := now.Zone()
	hours := (now.Sub(then) + time.Duration(offsetNow-offsetThen)*time.Second).Hours()
	return int(math.Round(hours / cycleHours[table.Cycle()]))
}
