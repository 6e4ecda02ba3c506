// Package partition turns a scheduled time and an expression such as ds=$[yyyy-mm-dd-1] into a partition.
// It is pure: the time and its zone are always arguments.
package partition

import (
	"fmt"
	"strings"
	"time"
)

// Cycle is how often a table gains a partition.
type Cycle string

// The cycles, finest first.
const (
	Hour  Cycle = "hour"
	Day   Cycle = "day"
	Month Cycle = "month"
)

// Add moves t by n cycles. Hours are elapsed time. Days and months follow the calendar of t's zone and keep the
// time of day; a day that the month lacks becomes its last.
func (c Cycle) Add(t time.Time, n int) time.Time {
	switch {
	case n == 0:
		return t
	case c == Hour:
		return t.Add(time.Duration(n) * time.Hour)
	case c == Month:
		clock := wallClock(t)
		first := clock.AddDate(0, n, 1-clock.Day())
		return instant(first.AddDate(0, 0, min(clock.Day(), daysIn(first))-1), t.Location())
	default:
		return instant(wallClock(t).AddDate(0, 0, n), t.Location())
	}
}

// Truncate returns the start of the hour, day or month that holds t, in t's zone.
func (c Cycle) Truncate(t time.Time) time.Time {
	clock := wallClock(t)
	if c == Hour {
		return t.Add(-clock.Sub(clock.Truncate(time.Hour)))
	}
	return instant(c.field().truncate(clock), t.Location())
}

func (c Cycle) field() field {
	switch c {
	case Hour:
		return hour
	case Month:
		return month
	default:
		return day
	}
}

// ParseTime reads a scheduled time. One without an offset is a time in zone; the result is always in zone.
func ParseTime(s string, zone *time.Location) (time.Time, error) {
	text := strings.Replace(strings.ToUpper(strings.TrimSpace(s)), "T", " ", 1)
	for _, clock := range []string{"2006-01-02 15:04:05", "2006-01-02 15:04"} {
		for _, offset := range []string{"Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse(clock+offset, text); err == nil {
				return t.In(zone), nil
			}
		}
	}
	for _, layout := range []string{
		"2006-01-02", "2006-01-02 15", "2006-01-02 15:04", "2006-01-02 15:04:05",
		"20060102", "2006010215", "200601021504", "20060102150405", "20060102 150405",
	} {
		if clock, err := time.Parse(layout, text); err == nil {
			return instant(clock, zone), nil
		}
	}
	return time.Time{}, fmt.Errorf(
		`%q is not a time; write it as 2027-01-03, "2027-01-03 02:00", 20270103, 20270103020000 or 2027-01-03T02:00:00Z`, s)
}

// wallClock returns what a clock in t's zone shows, as a time in UTC, where calendar arithmetic meets no clock change.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instant returns the first moment at which a clock in zone shows clock, or jumps past it. time.Date promises
// neither: where midnight is skipped it can answer with the day before.
func instant(clock time.Time, zone *time.Location) time.Time {
	withOffsetAt := func(near time.Time) time.Time {
		_, offset := near.In(zone).Zone()
		return clock.Add(-time.Duration(offset) * time.Second).In(zone)
	}
	before := withOffsetAt(clock.Add(-24 * time.Hour))
	if wallClock(before).Equal(clock) {
		return before
	}
	if after := withOffsetAt(clock.Add(24 * time.Hour)); wallClock(after).Equal(clock) {
		return after
	}
	jump, _ := before.ZoneBounds()
	return jump
}

func daysIn(t time.Time) int {
	return time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
}
