package partition

import (
	"math/bits"
	"time"
)

// field is one part of a date and time. Finer parts are greater.
type field int

const (
	year field = iota
	month
	day
	hour
	minute
	second
)

func (f field) String() string {
	return [...]string{"year", "month", "day", "hour", "minute", "second"}[f]
}

func (f field) cycle() Cycle {
	switch {
	case f >= hour:
		return Hour
	case f == day:
		return Day
	default:
		return Month
	}
}

// truncate drops the parts of a wall clock that are finer than f.
func (f field) truncate(clock time.Time) time.Time {
	p := partsOf(clock)
	copy(p[f+1:], []int{0, 1, 1, 0, 0, 0}[f+1:])
	return p.clock()
}

// span returns the year, month, day… of zone that holds a wall clock. An hour that a clock change repeats is two long.
func (f field) span(clock time.Time, zone *time.Location) (from, until time.Time) {
	clock = f.truncate(clock)
	next := partsOf(clock)
	next[f]++
	return instant(clock, zone), instant(next.clock(), zone)
}

// parts holds a wall clock's numbers, by field.
type parts [second + 1]int

func partsOf(t time.Time) parts {
	y, m, d := t.Date()
	h, mi, s := t.Clock()
	return parts{y, int(m), d, h, mi, s}
}

func (p parts) clock() time.Time {
	return time.Date(p[year], time.Month(p[month]), p[day], p[hour], p[minute], p[second], 0, time.UTC)
}

// fieldSet is the fields that an expression prints.
type fieldSet uint8

func (s fieldSet) has(f field) bool      { return s&(1<<f) != 0 }
func (s fieldSet) with(f field) fieldSet { return s | 1<<f }
func (s fieldSet) finest() field         { return field(bits.Len8(uint8(s)) - 1) }

// missing returns the coarsest field that the set needs to name one span of time, if there is one.
func (s fieldSet) missing() (field, bool) {
	f := field(bits.TrailingZeros8(^uint8(s)))
	return f, s == 0 || f < s.finest()
}

// reading is what one expression says about a time: the fields that it prints, and the clock that it took them from.
type reading struct {
	fields fieldSet
	parts  parts
}

// combine joins readings, of which there is at least one. Each field comes from the first reading that prints it.
// One that none prints comes from the clock behind the next finer field, so that mm-dd knows its year.
func combine(readings []reading) reading {
	var all reading
	source := readings[0]
	for f := second; f >= year; f-- {
		for _, r := range readings {
			if r.fields.has(f) {
				source, all.fields = r, all.fields.with(f)
				break
			}
		}
		all.parts[f] = source.parts[f]
	}
	return all
}
