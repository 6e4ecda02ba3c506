package suggest

import (
	"math"
	"slices"

	"dqgate/internal/result"
)

const weak = "strength: weak"

// usualShare is the share of rows that fail a row rule on a bad but normal day. It is 0 where only incidents have any.
func usualShare(past []result.Result) float64 {
	var shares, specks []float64
	for _, r := range past {
		if r.Value == nil || r.Checked == nil || *r.Checked == 0 {
			continue
		}
		share := *r.Value / float64(*r.Checked)
		if shares = append(shares, share); share > 0 && (*r.Value <= 2 || share <= 0.001) {
			specks = append(specks, share)
		}
	}
	// A stray row is an incident once, and a habit if it comes again.
	if len(specks) >= 2 {
		return max(usualPeak(shares), slices.Max(specks))
	}
	return usualPeak(shares)
}

// tolerate warns well above the usual share of failing rows, and blocks far above it.
func (c *candidate) tolerate(share float64) {
	warn := min(roundShare(share+min(share, 0.1)), 95)
	c.limits = []string{"warn: " + number(warn) + "%"}
	if fail := roundShare(max(share+min(4*share, 0.3), 0.01, warn/100+min(warn/100, 0.2))); fail < 100 {
		c.limits = append(c.limits, "fail: "+number(fail)+"%")
	}
}

// tuneRows keeps a rule strict if normal days never break it, loosens it if they do a little, and else drops it.
func tuneRows(c *candidate, past []result.Result) bool {
	share := usualShare(past)
	if share > 0 {
		c.tolerate(share)
	}
	// A rule warns where it has no value to check.
	vacant := slices.DeleteFunc(slices.Clone(past), func(r result.Result) bool { return r.Checked == nil || *r.Checked > 0 })
	return share <= 0.05 && len(vacant) <= suspects(len(past))
}

// tuneGuess is for a rule that rests on the past alone. A new row that breaks it may well be right, so only many block.
func tuneGuess(c *candidate, past []result.Result) bool {
	c.limits = []string{"warn: 0", "fail: 1%"}
	if slices.ContainsFunc(past, func(r result.Result) bool { return r.Checked != nil && *r.Checked > 0 && *r.Checked < 300 }) {
		c.limits[1] = "fail: 5%"
	}
	return tuneRows(c, past)
}

func tuneNulls(c *candidate, past []result.Result) bool {
	share := usualShare(past)
	if share > 0 {
		c.topic = optionalTopic
		c.tolerate(share)
	}
	return share <= 0.9
}

func tuneKey(c *candidate, past []result.Result) bool {
	if len(c.columns) > 1 {
		return tuneGuess(c, past) && usualShare(past) <= 0.002
	}
	// A few repeats on a few days are what the rule is there to find.
	var repeats []float64
	for _, r := range past {
		if r.Value != nil {
			repeats = append(repeats, *r.Value)
		}
	}
	return usualPeak(repeats) == 0 || tuneRows(c, past) && usualShare(past) <= 0.002
}

func sizes(past []result.Result) (values []float64) {
	for _, r := range past {
		if r.Value != nil && r.Status != result.Pending {
			values = append(values, math.Abs(*r.Value))
		}
	}
	return values
}

// step picks the first pair of limits whose warning level is not below the value.
func step(value float64, steps [][2]float64) (warn, fail string, ok bool) {
	for _, s := range steps {
		if s[0] >= value {
			return number(s[0]), number(s[1]), true
		}
	}
	return "", "", false
}

func tuneDrift(c *candidate, past []result.Result) bool {
	warn, fail, ok := step(1.5*usualPeak(sizes(past)), [][2]float64{{0.1, 0.25}, {0.25, 0.5}, {0.5, 1}, {1, 2}, {2, 4}})
	c.limits = []string{"warn: " + warn, "fail: " + fail}
	return ok
}

func tuneChange(c *candidate, past []result.Result) bool {
	changes := sizes(past)
	usual := 150 * usualPeak(changes)
	if len(changes) < 5 {
		usual = max(usual, 20)
	}
	warn, fail, ok := step(usual, [][2]float64{{10, 25}, {20, 40}, {30, 50}, {50, 75}, {75, 150}, {200, 400}})
	c.limits = []string{"warn: " + warn + "%", "fail: " + fail + "%", weak}
	return ok
}

// tuneForecast widens the band until the normal days lie in it.
func tuneForecast(c *candidate, past []result.Result) bool {
	var misses []float64
	for _, r := range past {
		if r.Value == nil || r.Expected == nil || r.FailOutside == nil {
			continue
		}
		edge := r.FailOutside.High
		if *r.Value < *r.Expected {
			edge = r.FailOutside.Low
		}
		if edge != nil && *edge != *r.Expected {
			misses = append(misses, (*r.Value-*r.Expected)/(*edge-*r.Expected))
		}
	}
	if len(misses) == 0 {
		return true
	}
	slices.Sort(misses)
	switch miss := misses[len(misses)-1-suspects(len(misses))]; {
	case miss > 1.6:
		c.limits = []string{"sensitivity: " + number(max(1/roundUp(miss), 0.05))}
	case miss > 1:
		c.limits = []string{"sensitivity: low"}
	}
	return true
}

func mostlyPasses(_ *candidate, past []result.Result) bool {
	var troubled int
	for _, r := range past {
		if r.Status.Troubled() {
			troubled++
		}
	}
	return troubled <= suspects(len(past))
}
