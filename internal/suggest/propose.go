package suggest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// candidate is a rule on one column or key.
type candidate struct {
	topic *topic
	kind  string
	// columns are one key.
	columns []string
	// terms say what is checked, and limits how strictly. Both are YAML's key: value pairs.
	terms, limits []string
	// tune sets the limits from the rule's results on past partitions, oldest first, and reports whether to keep it.
	tune func(c *candidate, past []result.Result) bool
}

const (
	// mostDrifts bounds the columns that are watched for drift, each of which takes queries of its own.
	mostDrifts = 20
	// driftRows is the fewest values that a distribution is judged from.
	driftRows = 200
)

// propose lists every rule that the profile suggests.
func (f *profile) propose() []*candidate {
	all := []*candidate{{topic: schemaTopic, kind: "schema"}, f.volume(), f.freshness(), f.calendarParts()}
	for _, key := range f.keys {
		c := &candidate{topic: keyTopic, kind: "primary_key", tune: tuneKey}
		for _, part := range key {
			c.columns = append(c.columns, part.Name)
		}
		if len(key) > 1 {
			c.topic = compositeKeyTopic
		}
		all = append(all, c)
	}
	var drifts int
	for _, c := range f.columns {
		if !slices.Contains(f.table.Partition.Columns(), c.Name) {
			all = append(all, filled(c.Name))
		}
		set := f.valueSet(c)
		if all = append(all, set); set == nil {
			all = append(all, c.format(), c.bounds())
		}
		if drifts < mostDrifts && f.mayDrift(c) {
			drifts++
			// A gross incident fails this, and so stays out of the baselines of the days after it.
			all = append(all, &candidate{driftTopic, "drift", []string{c.Name}, []string{"measure: psi"}, []string{"fail: 2"}, tuneDrift})
		}
	}
	for _, c := range f.rest {
		all = append(all, filled(c.Name))
	}
	for _, pair := range f.ordered {
		sql := fmt.Sprintf(`"%s" <= "%s"`, pair[0].Name, pair[1].Name)
		all = append(all, &candidate{topic: orderTopic, kind: "condition", terms: []string{"sql: " + scalar(sql), "nulls: ignore"}, tune: tuneGuess})
	}
	return slices.DeleteFunc(all, func(c *candidate) bool { return c == nil })
}

func filled(name string) *candidate {
	return &candidate{topic: requiredTopic, kind: "not_null", columns: []string{name}, tune: tuneNulls}
}

func (c *column) format() *candidate {
	if c.form == nil || c.form.format == "" && (c.distinct < fewestRows || namesPerson(c.Name) && !namesID(c.Name)) {
		return nil
	}
	rule := &candidate{topic: formatTopic, kind: "pattern", columns: []string{c.Name}, tune: tuneGuess}
	switch {
	case c.form.format != "":
		rule.terms, rule.tune = []string{"format: " + c.form.format}, tuneRows
	// A number gains digits as it counts up.
	case c.form.class != "" && c.shortest == c.longest && (c.form.class == "[A-Z]" || !namesID(c.Name) && !namesSerial(c.Name) && c.variety < 0.9):
		rule.terms = []string{"regex: " + scalar(fmt.Sprintf("%s{%d}", c.form.class, c.longest))}
	default:
		rule.terms = []string{"regex: " + scalar(c.form.regex())}
	}
	return rule
}

// naturalBounds hold for a column of that name if its values reach into their upper half, or it follows the calendar.
var naturalBounds = []struct {
	words     vocabulary
	low, high float64
}{
	{"hour hr hh", 0, 24}, {"minute", 0, 59}, {"year", 1900, 2100}, {"month", 1, 12}, {"day", 1, 31}, {"quarter", 1, 4}, {"week", 0, 53}, {"weekday dow", 0, 7},
	{"lat latitude", -90, 90}, {"lon lng longitude", -180, 180}, {"pct percent percentage", 0, 100}, {"ratio share probability", 0, 1},
}

// bounds leave room for twice the usual extremes.
func (c *column) bounds() *candidate {
	if !c.Type.Numeric() || len(c.lows) == 0 || namesID(c.Name) || c.secret() {
		return nil
	}
	low, high := usualTrough(c.lows), usualPeak(c.highs)
	rule := func(text string) *candidate {
		return &candidate{topic: rangeTopic, kind: "range", columns: []string{c.Name}, terms: []string{"rule: " + scalar(text)}, tune: tuneGuess}
	}
	between := func(low, high float64) *candidate { return rule("[" + number(low) + ", " + number(high) + "]") }
	for _, b := range naturalBounds {
		if b.words.ends(c.Name) && low >= b.low && high <= b.high && (high > b.high/2 || b.low < 0) && !c.followsCalendar() {
			return between(b.low, b.high)
		}
	}
	switch open := c.grows() || namesSerial(c.Name); {
	case c.followsCalendar() || open && low < 0 || math.IsInf(4*(high-low), 0):
		return nil
	case open:
		return rule(">= 0")
	case low >= 0 && high <= 1 && high > 0.5:
		return between(0, 1)
	case low >= 0:
		return between(0, roundUp(max(2*high, math.SmallestNonzeroFloat32)))
	case high <= 0:
		return between(-roundUp(-2*low), 0)
	default:
		// A value that is rarely negative may go as far that way as a tenth of the other.
		return between(-roundUp(max(-2*low, high/10)), roundUp(max(2*high, -low/10)))
	}
}

// calendarParts ties columns such as month and day to the partition's date.
func (f *profile) calendarParts() *candidate {
	var tests []string
	for _, c := range f.columns {
		if c.Type.Class != measure.Integer || len(c.periods) == 0 || !f.table.HasPast() || !simpleName().MatchString(c.Name) {
			continue
		}
		for _, part := range []struct {
			words  vocabulary
			tokens string
			of     func(time.Time) int
		}{{yearWords, "yyyy", time.Time.Year}, {monthWords, "mm", func(t time.Time) int { return int(t.Month()) }}, {dayWords, "dd", time.Time.Day}} {
			var misses int
			for i, p := range c.periods {
				if value := float64(part.of(p.start)); c.lows[i] != value || c.highs[i] != value {
					misses++
				}
			}
			// The expression below is right only for a partition that lies one cycle before its scheduled time.
			usual := f.last().start.Equal(f.table.Cycle().Truncate(f.table.Cycle().Add(f.last().scheduled, -1)))
			finer := part.tokens == "dd" && f.table.Cycle() == partition.Month
			if usual && !finer && part.words.is(c.Name) && misses <= suspects(len(c.periods)) {
				tests = append(tests, fmt.Sprintf(`"%s" = %s`, c.Name, expression(part.tokens, f.table.Cycle())))
			}
		}
	}
	if tests == nil {
		return nil
	}
	return &candidate{topic: calendarTopic, kind: "condition", terms: []string{"sql: " + scalar(strings.Join(tests, " AND ")), "nulls: ignore"}, tune: tuneGuess}
}

func (f *profile) mayDrift(c *column) bool {
	if !f.table.HasPast() || c.present < driftRows || f.usualRows() < driftRows || c.distinct < 2 || namesID(c.Name) || c.secret() || c.followsCalendar() {
		return false
	}
	if c.Type.Numeric() {
		return !c.grows()
	}
	// Results name the categories that moved.
	named := c.Type.Class == measure.Text && !namesPerson(c.Name) && !c.holdsPersonal() && (c.form == nil || c.form.format == "")
	return (named || c.Type.Class == measure.Boolean) && c.variety <= 0.2 && c.distinct <= 1000
}

// freshness watches the time that keeps closest to the end of each partition.
func (f *profile) freshness() *candidate {
	const day = 24 * time.Hour
	cycle := map[partition.Cycle]time.Duration{partition.Hour: time.Hour, partition.Day: day, partition.Month: 31 * day}[f.table.Cycle()]
	var best *column
	var least time.Duration
	for _, c := range f.columns {
		if !c.Type.Dated() || c.secret() || len(c.periods) == 0 || f.table.HasPast() && c.Type.Class == measure.Date {
			continue
		}
		lags := make([]float64, len(c.periods))
		for i, p := range c.periods {
			due := p.scheduled
			if f.table.HasPast() {
				due = f.table.Cycle().Truncate(due)
			}
			lags[i] = due.Sub(c.Type.Moment(measure.FromFloat(c.highs[i]), f.table.Zone)).Seconds()
		}
		// A time far ahead is a deadline, and one far behind is no sign of the load.
		lag := time.Duration(max(usualPeak(lags), 0)) * time.Second
		if median(lags) > -cycle.Seconds() && lag < 2*cycle && (best == nil || lag < least) {
			best, least = c, lag
		}
	}
	if best == nil {
		return nil
	}
	// The run may be scheduled at any time within the cycle.
	unit, suffix := time.Hour, "h"
	if cycle > day || !f.table.HasPast() {
		unit, suffix = day, "d"
	}
	text := fmt.Sprint(int64((cycle+2*least)/unit+1), suffix)
	return &candidate{freshnessTopic, "freshness", []string{best.Name}, []string{"max_lag: " + text}, []string{weak}, mostlyPasses}
}

// volume forecasts the row count where the history shows its season, and otherwise compares it with one partition.
func (f *profile) volume() *candidate {
	cycle, n := f.table.Cycle(), len(f.periods)
	if n >= map[partition.Cycle]int{partition.Hour: 24 * 24, partition.Day: 28, partition.Month: 30}[cycle] {
		forecast := &candidate{topic: forecastTopic, kind: "dynamic", terms: []string{"metric: row_count"}, tune: tuneForecast}
		if cycle == partition.Hour {
			forecast.terms = append(forecast.terms, "window: 28d")
		}
		return forecast
	}
	baseline := "previous"
	if n > season[cycle]+2 && cycle != partition.Month {
		baseline = map[partition.Cycle]string{partition.Hour: "24h", partition.Day: "7d"}[cycle]
	}
	return &candidate{volumeTopic, "volatility", nil, []string{"metric: row_count", "baseline: " + baseline}, []string{"warn: 10%"}, tuneChange}
}
