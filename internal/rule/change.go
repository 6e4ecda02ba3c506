package rule

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Change holds the keys of the kinds that compare a metric with its own past.
type Change struct {
	Measured
	Baseline  []Baseline `yaml:"baseline" doc:"previous (the default), 1d, 7d, 24h, month_start, last_7d or tag:NAME. Of a list, the worst decides."`
	Direction string     `yaml:"direction" enum:"both,rise,fall" doc:"Which changes count. The default is both."`
	Thresholds
}

// sigmaValues is the fewest values that a standard deviation is taken from.
const sigmaValues = 7

func (k Change) baselines() []Baseline {
	if len(k.Baseline) == 0 {
		return []Baseline{{text: "previous", count: 1}}
	}
	return k.Baseline
}

func (k Change) bySigma() bool { return k.Warn.sigma || k.Fail.sigma }

func (k Change) validate(v *Validation) {
	k.Measured.validate(v)
	k.validateOrder(v)
	for _, b := range k.baselines() {
		b.validate(v)
		if k.bySigma() && b.tag == "" && (!b.window || b.count < sigmaValues) {
			v.complain("baseline", "use a window such as last_30d", "sigma needs a baseline of at least %d values, and %s has fewer", sigmaValues, b)
		}
	}
}

// comparison is the judgement that volatility and difference share.
type comparison struct {
	Change
	relative bool
	// expect is changed, unchanged or empty.
	expect string
}

func (k comparison) judge(t *Turn) {
	k.Measured.each(t, func(c *Check, g gauge) (result.Result, error) {
		if k.relative && g.typ.Ordered() {
			return result.Result{}, fmt.Errorf("%s is a time, which has no percentage: use a difference rule", g.label())
		}
		var reach time.Duration
		for _, b := range k.baselines() {
			reach = max(reach, b.reach(c))
		}
		// The table's size is that of now, whatever the partition.
		c.timeless = g.Metric.name == "table_bytes"
		past := newTrack(c, g.identity, fmt.Sprint(k.baselines(), k.limit()), reach, g.read)
		groups := past.failedGroups()
		for _, b := range k.baselines() {
			points, _ := past.baseline(b, measure.Whole, k.need(), func(measure.Groups) bool { return true })
			for _, p := range points {
				maps.Copy(groups, p.Value)
			}
		}
		if c.Err() != nil {
			return result.Result{}, c.Err()
		}
		res := k.judgeGroups(func(group string) result.Result { return k.judgeGroup(past, g, group) }, past.Value, groups)
		res.Limit = k.limit()
		return res, nil
	})
}

func (k comparison) need() int {
	if k.bySigma() {
		return sigmaValues
	}
	return 1
}

func (k comparison) limit() string {
	switch {
	case k.expect != "":
		return "expect " + k.expect
	case k.Direction == "rise" || k.Direction == "fall":
		return k.Direction + ": " + k.orZero().words()
	default:
		return k.orZero().words()
	}
}

// of is the group's value, and whether the group has rows.
func (g gauge) of(values measure.Groups, group string) (measure.Number, bool) {
	if value, ok := values[group]; ok {
		return value, true
	}
	return g.absent(), false
}

func (k comparison) judgeGroup(past *track[measure.Groups], g gauge, group string) result.Result {
	value, present := g.of(past.Value, group)
	var worst result.Result
	s := standing{Observed: value, Expected: map[string]measure.Number{}, AsOf: map[string]int64{}}
	breaches := map[result.Status][]level{}
	for _, b := range k.baselines() {
		level := k.levelOf(past, g, b, group)
		var res result.Result
		switch {
		case !present && !level.seen:
			continue
		case !value.Finite():
			res = valued(result.Fail, measure.Number{}, "%s is %s", g.label(), spell(value))
		case level.partitions > 0 && !level.seen && k.By != "":
			res, s.New = valued(result.Warn, measure.Number{}, "the group is new: %s is %s", g.label(), g.spell(past.Check, value)), true
		case level.mean.IsNull():
			res = past.noBaseline(fmt.Sprintf("%s is %s; the baseline %s has too little history", g.label(), g.spell(past.Check, value), b))
		default:
			res = k.compare(past.Check, g, value, level)
		}
		// NULL is no level to move to, though a group may vanish.
		if res.Observed = value.Pointer(); res.Status.Troubled() && level.mean.Finite() && (value.Finite() || (!present && k.By != "")) {
			s.Expected[b.text], s.AsOf[b.text] = level.mean, level.asOf.Unix()
		}
		breaches[res.Status] = append(breaches[res.Status], level)
		if worst.Status == "" || worse(res, worst) {
			worst = res
		}
	}
	if !present && worst.Status != "" {
		worst.Message = "the group has vanished: " + worst.Message
	}
	s.New = s.New && worst.Status == result.Warn
	past.settle(&worst, group, s, func() bool { return k.lasting(past, g, group, s, breaches[worst.Status]) })
	return worst
}

// lasting reports whether the value has long breached each of the levels. A baseline that it has breached only
// seasonally is taken out of the standing, so that its other partitions keep their level.
func (k comparison) lasting(past *track[measure.Groups], g gauge, group string, s standing, levels []level) bool {
	var unmoved []string
	for _, l := range levels {
		lasting, seasonal := past.lasting(l.baseline, group, func(earlier measure.Groups) bool {
			then, _ := g.of(earlier, group)
			return k.agree(s.Observed, then, l)
		})
		if !lasting {
			return false
		} else if seasonal {
			unmoved = append(unmoved, l.baseline.text)
		}
	}
	maps.DeleteFunc(s.Expected, func(baseline string, _ measure.Number) bool { return slices.Contains(unmoved, baseline) })
	return true
}

// worse ranks results by status, and then by the size of the change.
func worse(a, b result.Result) bool {
	if a.Status != b.Status || a.Value == nil || b.Value == nil {
		return a.Status.Severity() > b.Status.Severity()
	}
	return math.Abs(*a.Value) > math.Abs(*b.Value)
}

// level is what a baseline expects of a group.
type level struct {
	baseline        Baseline
	mean, deviation measure.Number
	name            string
	partitions      int
	// seen is set if the group has rows in the baseline.
	seen bool
	// asOf is the newest partition or shift that the mean reflects.
	asOf time.Time
}

func (k comparison) levelOf(past *track[measure.Groups], g gauge, b Baseline, group string) level {
	points, _ := past.baseline(b, group, k.need(), func(values measure.Groups) bool {
		value, present := values[group]
		return !present || value.Finite()
	})
	if k.By != "" && b.window {
		points = sinceBirth(past, points, group)
	}
	l := level{baseline: b, name: "over " + b.text, partitions: len(points)}
	if len(points) == 0 {
		return l
	}
	if !b.window {
		l.name = fmt.Sprintf("in %s (%s)", points[0].Label, b)
	}
	shifts := past.shifts(points[len(points)-1].Start, group)
	if l.asOf = points[0].Start; len(shifts) > 0 && shifts[len(shifts)-1].period.After(l.asOf) {
		l.asOf = shifts[len(shifts)-1].period
	}
	var values []measure.Number
	for _, p := range points {
		then, present := g.of(p.Value, group)
		value := atNewLevel(then, p.Start, b.text, shifts)
		if l.seen = l.seen || (present && value.Finite() && (value.Sign() != 0 || then.Sign() == 0)); value.Finite() {
			values = append(values, value)
		}
	}
	if slices.ContainsFunc(shifts, func(s shift) bool { return !s.Expected[b.text].IsNull() }) {
		l.name += ", at the new level"
	}
	if len(values) >= k.need() {
		l.mean, l.deviation = meanAndDeviation(values)
	}
	return l
}

// sinceBirth drops the partitions from before a group was new, whose zeros would drag its mean down.
func sinceBirth(past *track[measure.Groups], points []*point[measure.Groups], group string) []*point[measure.Groups] {
	for i, p := range slices.Backward(points) {
		if _, present := p.Value[group]; present {
			if m, _ := past.markAt(p.Start); m.Groups[group].New {
				return points[:i+1]
			}
			break
		}
	}
	return points
}

func meanAndDeviation(values []measure.Number) (mean, deviation measure.Number) {
	sum, squares, n := measure.Int(0), measure.Int(0), int64(len(values))
	for _, value := range values {
		sum = sum.Add(value)
	}
	mean = sum.Div(measure.Int(n))
	for _, value := range values {
		squares = squares.Add(value.Sub(mean).Mul(value.Sub(mean)))
	}
	if squares.Sign() == 0 {
		return mean, measure.Int(0)
	}
	return mean, measure.FromFloat(math.Sqrt(squares.Div(measure.Int(n - 1)).Float64()))
}

// allowance is how far the value may lie from the level.
func (l level) allowance(threshold Threshold) measure.Number {
	if threshold.sigma {
		return threshold.value.Mul(l.deviation)
	}
	return threshold.of(l.mean)
}

func (k comparison) status(value measure.Number, l level, direction string) result.Status {
	if k.expect != "" {
		return passIf((value.Compare(l.mean) == 0) == (k.expect == "unchanged"))
	}
	return k.orZero().status(func(threshold Threshold) bool {
		room := l.allowance(threshold)
		return (direction != "fall" && value.Compare(l.mean.Add(room)) > 0) || (direction != "rise" && value.Compare(l.mean.Sub(room)) < 0)
	})
}

// agree reports whether a value is at the level of an earlier one. A metric that is NULL, or that should
// change and does not, is a fault however long it lasts; a group may vanish for good.
func (k comparison) agree(value, earlier measure.Number, l level) bool {
	if !value.Finite() || !earlier.Finite() {
		return k.By != "" && value.IsNull() && earlier.IsNull()
	}
	l.mean = earlier
	status := k.status(value, l, "both")
	return k.expect != "changed" && (status == result.Pass || (status == result.Warn && !k.Fail.IsZero()))
}

func (k comparison) compare(c *Check, g gauge, value measure.Number, l level) result.Result {
	change, scale := value.Sub(l.mean), measure.Int(1)
	words := spell(change.Abs())
	switch {
	case k.relative:
		scale = l.mean.Abs()
		words = spellPercent(change.Abs().Div(scale))
	case g.typ.Ordered():
		words = spellSeconds(change.Abs())
	}
	switch order := value.Compare(l.mean); {
	case order == 0:
		change, scale, words = measure.Int(0), measure.Int(1), "unchanged"
	case scale.Sign() == 0:
		words = [...]string{"down", "", "up"}[order+1]
	default:
		words = [...]string{"down ", "", "up "}[order+1] + words
	}
	res := valued(k.status(value, l, k.Direction), change.Div(scale), "%s is %s, %s from %s %s",
		g.label(), g.spell(c, value), words, g.spell(c, l.mean), l.name)
	res.Baseline = l.mean.Pointer()
	if k.relative {
		res.Unit, res.Exact, scale = result.Fraction, "", l.mean.Abs()
	}
	if k.expect == "" {
		res.WarnOutside = around(l.allowance(k.Warn).Div(scale), k.Direction)
		res.FailOutside = around(l.allowance(k.orZero().Fail).Div(scale), k.Direction)
	}
	return res
}

// around is the band within a distance of 0, on the sides that count.
func around(distance measure.Number, direction string) *result.Band {
	band := upTo(distance)
	if band != nil && direction != "rise" {
		band.Low = distance.Neg().Pointer()
	}
	if band != nil && direction == "fall" {
		band.High = nil
	}
	return band
}
