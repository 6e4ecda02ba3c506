package rule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
	"dqgate/internal/stats"
)

// Dynamic expects a metric to lie in a band that is forecast from its own history.
type Dynamic struct {
	Measured
	Window      Span        `yaml:"window" doc:"How much history the forecast uses. The default is 60d, and 60m (months) for a monthly table."`
	MinHistory  Span        `yaml:"min_history" doc:"With less history the rule is pending. The default is 21d, and 24m for a monthly table."`
	Sensitivity Sensitivity `yaml:"sensitivity" doc:"low, medium (the default), high, or a number that divides the band's width."`
	Direction   string      `yaml:"direction" enum:"both,rise,fall" doc:"Which side of the band counts. The default is both."`
}

func (k *Dynamic) estimates() {}

// Span is a length of history.
type Span struct{ length Baseline }

// UnmarshalText reads 60d, 72h or 24m.
func (s *Span) UnmarshalText(raw []byte) error {
	if err := s.length.UnmarshalText(raw); err != nil || s.length.unit == "" || s.length.window || s.length.monthStart {
		return errors.New("write a number of days, hours or months, such as 60d, 72h or 24m")
	}
	return nil
}

var cycleHours = map[partition.Cycle]float64{partition.Hour: 1, partition.Day: 24, partition.Month: 730.5}

// cycles is the span in partitions, or else the default number of days or, for a monthly table, of months.
func (s Span) cycles(cycle partition.Cycle, days, months int) int {
	length := s.length
	if length.count == 0 && cycle == partition.Month {
		return months
	} else if length.count == 0 {
		length = Baseline{unit: partition.Day, count: days}
	}
	return int(math.Round(float64(length.count) * cycleHours[length.unit] / cycleHours[cycle]))
}

// Sensitivity divides the width of the band. The zero Sensitivity is 1.
type Sensitivity float64

// UnmarshalText reads low, medium, high or a number.
func (s *Sensitivity) UnmarshalText(raw []byte) error {
	word := strings.ToLower(strings.TrimSpace(string(raw)))
	value, err := strconv.ParseFloat(cmp.Or(map[string]string{"low": "0.625", "medium": "1", "high": "1.6"}[word], word), 64)
	if err != nil || !(value >= 0.05 && value <= 20) {
		return errors.New("write low, medium, high, or a number from 0.05 to 20; 2 halves the band")
	}
	*s = Sensitivity(value)
	return nil
}

// fewestValues is the least that a forecast is made from.
const fewestValues = 5

// lengths are the window and the least history, in partitions. One that is left out makes way for the other.
func (k *Dynamic) lengths(cycle partition.Cycle) (window, least int) {
	window, least = k.Window.cycles(cycle, 60, 60), k.MinHistory.cycles(cycle, 21, 24)
	if k.Window.length.count == 0 {
		window = max(window, least)
	} else if k.MinHistory.length.count == 0 {
		least = min(least, max(window*3/4, fewestValues))
	}
	return window, least
}

// Validate implements Kind.
func (k *Dynamic) Validate(v *Validation) {
	k.validate(v)
	switch window, least := k.lengths(v.Table.Cycle()); {
	case window < fewestValues || window > maxBaselineSteps:
		v.complain("window", "", "a window holds from %d to %s partitions, and this one holds %d", fewestValues, spellCount(maxBaselineSteps), window)
	case least < fewestValues:
		v.complain("min_history", "", "a forecast needs at least %d partitions, and min_history is %d", fewestValues, least)
	case least > window:
		v.complain("min_history", "lengthen the window", "min_history is longer than the window, so the rule would always be pending")
	}
}

// Judge implements Kind.
func (k *Dynamic) Judge(t *Turn) {
	k.each(t, func(c *Check, g gauge) (result.Result, error) {
		if g.typ.Ordered() {
			return result.Result{}, fmt.Errorf("%s is a time, which has no band: use a freshness or difference rule", g.label())
		}
		window, least := k.lengths(c.Table.Cycle())
		f := forecast{Dynamic: k, gauge: g, window: windowOf(window), least: least}
		c.timeless = g.Metric.name == "table_bytes"
		f.past = newTrack(c, g.identity, fmt.Sprint(window, k.Sensitivity, k.Direction), f.window.reach(c), g.read)
		points, _ := f.past.baseline(f.window, measure.Whole, fewestValues, func(measure.Groups) bool { return true })
		if c.Err() != nil {
			return result.Result{}, c.Err()
		}
		groups := f.past.failedGroups()
		for _, p := range points {
			maps.Copy(groups, p.Value)
		}
		res := k.judgeGroups(f.judge, f.past.Value, groups)
		res.Limit = cmp.Or(map[string]string{"rise": "not above", "fall": "not below"}[k.Direction], "within") + " the forecast band"
		return res, nil
	})
}

// forecast is a dynamic rule at work on one metric.
type forecast struct {
	*Dynamic
	gauge  gauge
	past   *track[measure.Groups]
	window Baseline
	least  int
}

// Keys of a standing's Expected: a shift is one of the whole level, or of one phase of the season.
const ofLevel, ofPhase = "level", "phase"

var seasons = map[partition.Cycle][]int{partition.Hour: {168, 24}, partition.Day: {7}, partition.Month: {12}}

func (f forecast) judge(group string) result.Result {
	g, c := f.gauge, f.past.Check
	value, present := g.of(f.past.Value, group)
	history := f.history(group)
	observed := g.label() + " is " + g.spell(c, value)
	var res result.Result
	var band stats.Band
	s := standing{Observed: value}
	switch {
	case !present && !history.seen:
		return result.Result{}
	case !value.Finite():
		res = valued(result.Fail, value, "%s", observed)
	case f.By != "" && !history.seen && history.cycles >= f.least:
		res, s.New = valued(result.Warn, value, "the group is new: %s", observed), true
	case history.cycles < f.least || len(history.points) < fewestValues:
		res = f.past.noBaseline(observed + "; " + history.lack(f.least, c.Table.Cycle()))
		res.Value = value.Pointer()
	default:
		width := 1 / float64(cmp.Or(f.Sensitivity, 1))
		band = stats.Forecaster{Seasons: seasons[c.Table.Cycle()], Width: width}.Forecast(history.points)
		res = f.compare(observed, value, band)
	}
	if !present {
		res.Message = "the group has vanished: " + res.Message
	}
	if res.Expected != nil {
		s.Expected = map[string]measure.Number{ofLevel: measure.FromFloat(band.Expected)}
	}
	f.past.settle(&res, group, s, func() bool { return f.lasting(group, s, band) })
	return res
}

func (f forecast) compare(observed string, value measure.Number, band stats.Band) result.Result {
	low, high := measure.FromFloat(band.Low), measure.FromFloat(band.High)
	status, side := result.Pass, "and the band is"
	if f.Direction != "rise" && value.Compare(low) < 0 {
		status, side = result.Fail, "below the band"
	} else if f.Direction != "fall" && value.Compare(high) > 0 {
		status, side = result.Fail, "above the band"
	}
	width := band.High - band.Low
	res := valued(status, value, "%s, %s %s to %s", observed, side, spellToWithin(band.Low, width), spellToWithin(band.High, width))
	res.Expected, res.Baseline, res.FailOutside = new(band.Expected), new(band.Expected), &result.Band{}
	if f.Direction != "rise" {
		res.FailOutside.Low = low.Pointer()
	}
	if f.Direction != "fall" {
		res.FailOutside.High = high.Pointer()
	}
	return res
}

// spellToWithin drops the digits that are noise beside a band of the width.
func spellToWithin(value, width float64) string {
	if n, err := measure.ParseNumber(strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(max(width, 1e-300))))), 64)); err == nil && width > 0 {
		return spell(n)
	}
	return spell(measure.FromFloat(value))
}

// lasting reports whether a failing value is at a level that has failed for long. If it has done so only in its own
// phase of the season, the standing is marked as such.
func (f forecast) lasting(group string, s standing, band stats.Band) bool {
	value, cycle := s.Observed.Float64(), f.past.Table.Cycle()
	within := func(level float64) bool {
		low, high := stats.Carry(band.Low, band.Expected, level), stats.Carry(band.High, band.Expected, level)
		return min(low, high) <= value && value <= max(low, high)
	}
	agrees := func(earlier measure.Groups) bool {
		then, _ := f.gauge.of(earlier, group)
		if s.Expected == nil || !then.Finite() {
			return f.By != "" && s.Observed.IsNull() && then.IsNull()
		}
		return within(then.Float64())
	}
	// Where the season or the trend has moved on since, the two agree if they miss their forecasts alike.
	m, _ := f.past.markAt(cycle.Add(f.past.Partition.Start, -shiftCycles))
	then := m.Groups[group]
	missAlike := s.Expected != nil && then.Observed.Finite() && then.Expected[ofLevel].Finite() &&
		within(stats.Carry(band.Expected, then.Expected[ofLevel].Float64(), then.Observed.Float64()))
	if f.past.lastingAlong(cycle, 1, 1, group, func(earlier measure.Groups) bool { return missAlike || agrees(earlier) }) {
		return true
	}
	if s.Expected == nil || !f.past.lastingAlong(cycle, seasons[cycle][0], 2, group, agrees) {
		return false
	}
	s.Expected[ofPhase] = s.Expected[ofLevel]
	return true
}
