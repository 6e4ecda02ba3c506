package rule

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"dqgate/internal/partition"
	"dqgate/internal/result"
	"dqgate/internal/stats"
)

// The likely causes of a breach.
const (
	schemaChange   = "schema_change"
	seasonality    = "seasonality"
	samplingChange = "sampling_change"
)

// explain names a likely cause where the evidence shows one, and what to do.
func (w watch) explain(e evidence, points []*point[profile]) (cause, action string) {
	if sign := w.schemaSign(e, points); sign != "" {
		return schemaChange, sign + "; correct the load or the contract, and backfill"
	}
	if p, period := w.seasonBefore(); p != nil {
		if then, ok := w.compare([]*point[profile]{p}); ok && w.limits(then.record.Measure).status(then.breaches) == result.Pass {
			return seasonality, fmt.Sprintf("the partition is like %s; compare like with like, with `baseline: %s`", p.Label, period)
		}
	}
	var usual float64
	for _, p := range points {
		usual += p.Value.all().Weight / float64(len(points))
	}
	if rows := w.past.Value.all().Weight; max(rows, usual) > 1.5*min(rows, usual) {
		return samplingChange, fmt.Sprintf("the partition has %s rows, against the usual %s; see whether a source was lost, added or filtered",
			spellSize(rows), spellSize(usual))
	}
	return "", "if the change is real, refit what depends on the column and run dqgate approve --rebase; if not, load the partition again"
}

// seasonBefore is the accepted partition of a week earlier, or for months a year, if the history holds it.
func (w watch) seasonBefore() (*point[profile], string) {
	unit, stride, word := partition.Day, 7, "7d"
	if w.past.Table.Cycle() == partition.Month {
		unit, stride, word = partition.Month, 12, "12m"
	}
	if slices.ContainsFunc(w.Baseline, func(b Baseline) bool { return b.text == word }) {
		return nil, ""
	}
	for scheduled, at := range w.past.stepsBack(unit, stride) {
		if p := w.past.stored(at); p != nil && p.state == held && w.size(p.Value) > 0 && !w.past.failedAt(at.Start, "") {
			return w.past.load(scheduled, at), word
		}
		break
	}
	return nil, ""
}

// unitFactors are the ratios that a change of unit commonly brings.
var unitFactors = []float64{10, 60, 100, 1000, 1024, 3600, 1e4, 1e6, 1e9}

// schemaSign describes what looks like a change in how the column is written, if anything does.
func (w watch) schemaSign(e evidence, points []*point[profile]) string {
	now := w.past.Value
	switch then := points[0].Value.Type; {
	case then != now.Type:
		return fmt.Sprintf("the column's type went from %s to %s", then, now.Type)
	case w.measure == stats.DeltaMiss && e.value >= 0.5:
		return "most values have gone, as when a field is renamed upstream"
	case len(e.baseline) > 0:
		for _, factor := range unitFactors {
			if scaledBy(e.baseline, e.current, factor) {
				return fmt.Sprintf("the values are about %s times as large, as when a unit changes", spellSize(factor))
			} else if scaledBy(e.current, e.baseline, factor) {
				return fmt.Sprintf("the values are about %s times smaller, as when a unit changes", spellSize(factor))
			}
		}
		return ""
	}
	known, folded := map[string]bool{}, map[string]string{}
	fold := func(category string) string { return strings.ToLower(strings.TrimSpace(category)) }
	for _, p := range points {
		if p.Value.Cut {
			return ""
		}
		for _, category := range slices.Sorted(maps.Keys(p.Value.Categories)) {
			known[category], folded[fold(category)] = true, category
		}
	}
	fresh := slices.DeleteFunc(slices.Collect(maps.Keys(now.Categories)), func(category string) bool { return known[category] })
	if len(fresh) == 0 {
		return ""
	}
	top := slices.MaxFunc(fresh, func(a, b string) int {
		return cmp.Or(cmp.Compare(now.Categories[a], now.Categories[b]), cmp.Compare(b, a))
	})
	switch share := float64(now.Categories[top]) * now.Scale / now.Values.Weight; {
	case share < 0.01:
		return ""
	case folded[fold(top)] != "":
		return fmt.Sprintf("%q is new, and differs from %q only in letter case or spaces", top, folded[fold(top)])
	default:
		return fmt.Sprintf("%s is a new category, with %s of the values", spellKey(top), spellShare(share))
	}
}

// scaledBy reports whether most quantiles of one curve are about those of another times the factor.
func scaledBy(from, to stats.Curve, factor float64) bool {
	matches := 0
	for _, level := range []float64{0.1, 0.25, 0.5, 0.75, 0.9} {
		if ratio := to.Quantile(level) / from.Quantile(level) / factor; math.Abs(math.Log(ratio)) < 0.22 {
			matches++
		}
	}
	return matches >= 3
}
