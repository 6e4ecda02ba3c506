package rule

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"dqgate/internal/partition"
)

// Baseline names the earlier partitions that a rule compares with.
type Baseline struct {
	text string
	// unit is empty for the table's own cycle. A window holds the last count steps; otherwise the
	// baseline is the one partition count steps back.
	unit       partition.Cycle
	count      int
	window     bool
	monthStart bool
	tag        string
}

const maxBaselineSteps = 10_000

var baselineUnits = map[byte]partition.Cycle{'h': partition.Hour, 'd': partition.Day, 'm': partition.Month}

// UnmarshalText reads previous, 7d, 24h, 12m, last_7d, month_start or tag:NAME.
func (b *Baseline) UnmarshalText(raw []byte) error {
	text := strings.TrimSpace(string(raw))
	word := strings.ToLower(text)
	switch {
	case strings.HasPrefix(word, "tag:") && len(word) > len("tag:"):
		*b = Baseline{text: text, tag: strings.TrimSpace(text[len("tag:"):]), window: true}
	case word == "previous":
		*b = Baseline{text: word, count: 1}
	case word == "month_start":
		*b = Baseline{text: word, unit: partition.Month, count: 1, monthStart: true}
	default:
		span, window := strings.CutPrefix(word, "last_")
		*b = Baseline{text: word, window: window}
		if span != "" {
			b.unit = baselineUnits[span[len(span)-1]]
			b.count, _ = strconv.Atoi(span[:len(span)-1])
		}
		if b.unit == "" || b.count < 1 || b.count > maxBaselineSteps {
			return errors.New("write previous, a step such as 1d, 7d, 24h or 12m (months), a window such as last_7d, month_start, or tag:NAME")
		}
	}
	return nil
}

func (b Baseline) String() string { return b.text }

// windowOf is the last count partitions of the table's own cycle.
func windowOf(count int) Baseline { return Baseline{text: "window", count: count, window: true} }

func (b Baseline) validate(v *Validation) {
	switch cycle := v.Table.Cycle(); {
	case b.unit == partition.Hour && cycle != partition.Hour && (b.window || b.count%24 != 0 || cycle == partition.Month):
		v.complain("baseline", "count days, such as 1d, or write previous", "%s is finer than the table's cycle, which is a %s", b, cycle)
	case b.unit == partition.Day && cycle == partition.Month && b.count < 28:
		v.complain("baseline", "count months, such as 12m, or write previous", "%s is finer than the table's cycle, which is a month", b)
	case b.unit == partition.Month && !b.monthStart && cycle == partition.Hour:
		v.complain("baseline", "m counts months; write 1h for the hour before", "%s does not suit an hourly table", b)
	}
}

// reach is about how far back the baseline lies.
func (b Baseline) reach(c *Check) time.Duration {
	unit := b.unit
	if unit == "" {
		unit = c.Table.Cycle()
	}
	return c.Scheduled.Sub(unit.Add(c.Scheduled, -b.count))
}

// steps yields the baseline's own partitions, of which there are span, and then those that may stand in for them.
func (b Baseline) steps(c *Check) (steps iter.Seq2[time.Time, partition.Partition], span int) {
	unit := b.unit
	if unit == "" {
		unit = c.Table.Cycle()
	}
	switch {
	case b.tag != "":
		return b.tagged(c)
	case b.monthStart:
		first := partition.Day.Add(c.Scheduled, 1-c.Partition.Start.In(c.Table.Zone).Day())
		start := c.Table.At(first).Start
		return c.earlier(func(k int) time.Time {
			days := start.Sub(partition.Month.Add(start, 1-k)).Round(24*time.Hour) / (24 * time.Hour)
			if c.Table.Cycle() == partition.Month {
				return partition.Month.Add(first, 1-k)
			}
			return partition.Day.Add(first, -int(days))
		}), 1
	case !b.window:
		return c.stepsBack(unit, b.count), 1
	}
	oldest := unit.Add(c.Scheduled, -b.count)
	if unit == partition.Day && c.Table.Cycle() == partition.Hour {
		oldest = oldest.Add(-2 * time.Hour) // sameHour may move it
	}
	for scheduled := range c.stepsBack(unit, 1) {
		if scheduled.Before(oldest) {
			break
		}
		span++
	}
	return c.stepsBack(unit, 1), span
}

func (b Baseline) tagged(c *Check) (steps iter.Seq2[time.Time, partition.Partition], span int) {
	tag, err := c.World.Tag(b.tag)
	if c.Stop(err); tag == nil {
		c.Stop(fmt.Errorf("%s has no tag %q; make it with dqgate freeze", c.Table.Label(), b.tag))
		return func(func(time.Time, partition.Partition) bool) {}, 0
	}
	first := c.Table.At(tag.From).Start
	steps = func(yield func(time.Time, partition.Partition) bool) {
		back := c.earlier(func(k int) time.Time { return c.Table.Cycle().Add(tag.To.In(c.Table.Zone), 1-k) })
		for scheduled, at := range back {
			if at.Start.Before(first) || !yield(scheduled, at) {
				return
			}
		}
	}
	for range steps {
		span++
	}
	return steps, span
}

// stepsBack yields the partitions one, two and more strides before this one.
func (v *View) stepsBack(unit partition.Cycle, stride int) iter.Seq2[time.Time, partition.Partition] {
	if unit == partition.Day && v.Table.Cycle() == partition.Hour {
		return v.earlier(func(k int) time.Time { return v.sameHour(-k * stride) })
	}
	return v.earlier(func(k int) time.Time { return unit.Add(v.Scheduled, -k*stride) })
}

// sameHour is the scheduled time of this partition's hour on another day. Where the clocks change between a
// partition and its scheduled time, the same time of day would select the hour beside it.
func (v *View) sameHour(days int) time.Time {
	scheduled, start := partition.Day.Add(v.Scheduled, days), partition.Day.Add(v.Partition.Start, days)
	if start.Hour() != v.Partition.Start.Hour() {
		return v.Scheduled // that day skips the hour, and has no such partition
	}
	for _, hours := range []int{0, -1, 1} {
		if near := partition.Hour.Add(scheduled, hours); v.partitionAt(near).Start.Equal(start) {
			return near
		}
	}
	return scheduled
}

// earlier yields the partitions of the first, second and later scheduled times, each once, and only those before this one.
func (v *View) earlier(nth func(k int) time.Time) iter.Seq2[time.Time, partition.Partition] {
	return func(yield func(time.Time, partition.Partition) bool) {
		last := v.Partition.Start
		for k := 1; k <= 2*maxBaselineSteps; k++ {
			scheduled := nth(k)
			if at := v.partitionAt(scheduled); at.Start.Before(last) {
				if last = at.Start; !yield(scheduled, at) {
					return
				}
			}
		}
	}
}

// patience is how many partitions in a row may be missing before a search for an earlier one ends.
// It spans a week of holidays, or a weekend of hours.
func (v *View) patience() int {
	if v.Table.Cycle() == partition.Hour {
		return 72
	}
	return 10
}
