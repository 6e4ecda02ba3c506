package suggest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dqgate/internal/measure"
)

// burstRows is how many rows of a value in one partition make its absence from the others more than chance.
const burstRows = 5

func (c *column) totals() map[string]int64 {
	totals := map[string]int64{}
	for _, counts := range c.counts {
		for value, n := range counts {
			totals[value] += n.Int64()
		}
	}
	return totals
}

func (c *column) holdsPersonal() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.totals())), looksPersonal)
}

// valueSet lists the values of normal days. A value that came only with an incident is left out.
func (f *profile) valueSet(c *column) *candidate {
	if c.counts == nil || c.secret() || namesPerson(c.Name) || c.holdsPersonal() || c.followsCalendar() {
		return nil
	}
	totals := c.totals()
	commonest := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b)) })
	var values []string
	var rows int64
	complete := true
	for _, value := range commonest {
		series := make([]float64, len(c.counts))
		for i, counts := range c.counts {
			series[i] = float64(counts[value].Int64())
		}
		misspelt := slices.ContainsFunc(values, func(kept string) bool { return strings.EqualFold(strings.TrimSpace(value), kept) })
		if usualPeak(series) == 0 && (misspelt || strings.TrimSpace(value) == "" || slices.Max(series) >= burstRows) {
			continue
		}
		values, rows = append(values, value), rows+totals[value]
		// Where some values are rare, others have yet to be seen.
		complete = complete && totals[value] >= 30 && median(series) > 0
	}
	if len(values) == 0 || len(values) > mostValues || rows < 10*int64(len(values)) {
		return nil
	}
	slices.Sort(values)
	if c.Type.Class == measure.Integer {
		slices.SortStableFunc(values, func(a, b string) int { return len(a) - len(b) })
	} else {
		values = scalars(values)
	}
	rule := &candidate{topic: valuesTopic, kind: "enum", columns: []string{c.Name}, terms: []string{"values: " + list(values)}, tune: tuneRows}
	if len(values) == 1 {
		rule.terms, rule.tune = append(rule.terms, "unknown: warn"), mostlyPasses
	} else if !complete {
		rule.tune = tuneGuess
	}
	return rule
}
