package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/result"
	"dqgate/internal/stats"
)

// Drift compares the distribution of a column, or of a pair of columns, with that of earlier partitions.
type Drift struct {
	Measure   []string   `yaml:"measure" enum:"psi,w1,jsd,kl,ks,ad,delta_miss" doc:"The default is w1 for numbers and times or psi for categories, and delta_miss."`
	Baseline  []Baseline `yaml:"baseline" doc:"last_7d (the default), previous, 1d, 7d, month_start or tag:NAME. Of a list, the worst decides."`
	Bins      []string   `yaml:"bins" doc:"How many bins, in place of deciles or the 100 most frequent values; or a list of edges or of categories."`
	Smoothing *float64   `yaml:"smoothing" doc:"What is added to each bin's share. The default is 0.5 divided by the row count."`
	Robust    bool       `yaml:"robust" doc:"Discounts a baseline partition in the bins where it is an outlier."`
	MinRows   *int64     `yaml:"min_rows" doc:"The fewest values in a baseline. The default is 100."`
	Thresholds
}

func (k *Drift) estimates() {}

func (k *Drift) title() string { return strings.Join(k.Measure, " ") }

// driftLimits are the default warn and fail of the measures that have them.
var driftLimits = map[string][2]string{
	stats.PSI: {"0.1", "0.25"}, stats.JSD: {"0.1", "0.25"}, stats.W1: {"0.15", "0.35"}, stats.DeltaMiss: {"0.02", "0.05"},
}

const mostBins = 1000

func (k *Drift) given() bool { return !k.Warn.IsZero() || !k.Fail.IsZero() }

// limits are the measure's thresholds. Of the default pair, the rule's own apply to the first.
func (k *Drift) limits(name string) Thresholds {
	if k.given() && (name != stats.DeltaMiss || len(k.Measure) > 0) {
		return k.Thresholds
	}
	level := func(text string) Threshold {
		value, _ := measure.ParseNumber(text)
		return Threshold{text: text, value: value}
	}
	return Thresholds{Warn: level(driftLimits[name][0]), Fail: level(driftLimits[name][1])}
}

func (k *Drift) baselines() []Baseline {
	if len(k.Baseline) == 0 {
		return []Baseline{{text: "last_7d", unit: baselineUnits['d'], count: 7, window: true}}
	}
	return k.Baseline
}

// baselinesOf allows for monthly tables, where a week holds no partition.
func (k *Drift) baselinesOf(t *Table) []Baseline {
	if month := baselineUnits['m']; len(k.Baseline) == 0 && t.Cycle() == month {
		return []Baseline{{text: "last_3m", unit: month, count: 3, window: true}}
	}
	return k.baselines()
}

func (k *Drift) minRows() float64 {
	if k.MinRows == nil {
		return 100
	}
	return float64(*k.MinRows)
}

// binCount is the number of bins asked for, or 0 where `bins` is absent or a list.
func (k *Drift) binCount() int {
	if len(k.Bins) != 1 {
		return 0
	}
	count, _ := strconv.Atoi(k.Bins[0])
	return count
}

// Validate implements Kind.
func (k *Drift) Validate(v *Validation) {
	v.needKeys()
	k.validateOrder(v)
	for _, b := range k.baselinesOf(v.Table) {
		b.validate(v)
	}
	k.each(func(key string, level Threshold) {
		if level.sigma {
			v.complain(key, "write a number such as 0.25", "a drift value has no sigma")
		}
	})
	if k.given() && len(k.Measure) > 1 {
		v.complain("measure", "write one rule for each", "the measures have different scales, so they cannot share thresholds")
	}
	for _, name := range k.Measure {
		if _, known := driftLimits[name]; !known && !slices.Contains([]string{stats.KL, stats.KS, stats.AD}, name) {
			v.complain("measure", "use psi, w1, jsd, kl, ks, ad or delta_miss", "%q is not a drift measure", name)
		} else if !known && !k.given() {
			v.complain("measure", "add `warn` or `fail`", "%s has no default threshold", name)
		}
	}
	if len(k.Bins) == 1 && (k.binCount() < 2 || k.binCount() > mostBins) || len(k.Bins) > mostBins {
		v.complain("bins", "or list two or more edges or categories", "bins is a number from 2 to %d", mostBins)
	}
	if k.Smoothing != nil && !(*k.Smoothing >= 0 && *k.Smoothing <= 1) {
		v.complain("smoothing", "", "smoothing is a share, from 0 to 1")
	}
	if k.minRows() < 1 {
		v.complain("min_rows", "", "a baseline needs at least one value")
	}
	for _, key := range v.Rule.keys() {
		switch {
		case len(key) > 2:
			v.complain(v.columnsKey(), "write one pair, as in [[a, b]]", "joint bins take two columns")
		case len(key) == 2 && slices.ContainsFunc(k.Measure, stats.NeedsOrder):
			v.complain("measure", "use psi, kl or jsd", "a pair of columns has bins, but no order")
		case len(key) == 2 && len(k.Bins) > 1:
			v.complain("bins", "give the number of bins for each column", "one list cannot bin two columns")
		}
	}
}

// Judge implements Kind.
func (k *Drift) Judge(t *Turn) {
	seen := map[string]bool{}
	for _, names := range t.Rule.keys() {
		keys, err := t.View.expandKey(names)
		if err != nil {
			t.check(strings.Join(names, ", "), "", func(*Check) (result.Result, error) { return result.Result{}, err })
		}
		for _, key := range keys {
			label := strings.Join(namesOf(key), ", ")
			for _, name := range k.measuresOf(t.View, key) {
				if id := label + measure.NullKey + name; !seen[id] {
					seen[id] = true
					t.check(label, name, func(c *Check) (result.Result, error) { return k.judge(c, key, name) })
				}
			}
		}
	}
}

func (k *Drift) measuresOf(v *View, key []measure.Column) []string {
	switch {
	case len(k.Measure) > 0:
		return k.Measure
	case len(key) == 1 && key[0].Type.Ordered() && enumOf(v, key[0]) == nil:
		return []string{stats.W1, stats.DeltaMiss}
	default:
		return []string{stats.PSI, stats.DeltaMiss}
	}
}

// watch is a drift rule at work on one measure of one subject.
type watch struct {
	*Drift
	subject
	past *track[profile]
}

func (k *Drift) judge(c *Check, key []measure.Column, name string) (result.Result, error) {
	c.finding.Columns = key
	s, err := k.subjectOf(c, key, name)
	if err != nil {
		return result.Result{}, err
	}
	baselines := k.baselinesOf(c.Table)
	reach := baselines[0].reach(c)
	for _, b := range baselines {
		reach = max(reach, b.reach(c))
	}
	terms := fmt.Sprint(name, baselines, k.limits(name).words(), k.Bins, k.Robust, k.minRows(), c.Table.Alpha(), *cmp.Or(k.Smoothing, new(-1.0)))
	w := watch{Drift: k, subject: s, past: newTrack(c, s.identity(c), terms, reach, s.stored)}
	if s.afresh() && !w.past.measurable() {
		return result.Result{}, fmt.Errorf("%s, so its baseline must be read again, which needs a partition", s.whyAfresh())
	}
	points := make([][]*point[profile], len(baselines))
	for i, b := range baselines {
		points[i] = w.accepted(b)
	}
	if c.Err() != nil {
		return result.Result{}, c.Err()
	}
	var worst result.Result
	standing := standing{Expected: map[string]measure.Number{}}
	for i, b := range baselines {
		res := w.against(b, points[i])
		// A column with no values is no level to move to.
		if res.Status.Troubled() && w.size(w.past.Value) > 0 {
			standing.Expected[b.text] = measure.Int(0)
		}
		if i == 0 || worse(res, worst) {
			worst = res
		}
	}
	w.past.settle(&worst, measure.Whole, standing, func() bool {
		lasting, seasonal := w.lasting(baselines[0])
		if seasonal {
			clear(standing.Expected)
		}
		return lasting
	})
	return worst, nil
}

// accepted returns the baseline's points, newest first. Those from before an accepted shift no longer count, and
// the partition of the shift stands in if that leaves none.
func (w watch) accepted(b Baseline) []*point[profile] {
	points, _ := w.past.baseline(b, measure.Whole, 1, func(p profile) bool { return w.size(p) > 0 })
	if len(points) == 0 {
		return nil
	}
	shifts := slices.DeleteFunc(w.past.shifts(points[len(points)-1].Start, measure.Whole), func(s shift) bool {
		return s.Expected[b.text].IsNull()
	})
	if len(shifts) == 0 {
		return points
	}
	period := shifts[len(shifts)-1].period
	if points = slices.DeleteFunc(points, func(p *point[profile]) bool { return p.Start.Before(period) }); len(points) > 0 {
		return points
	}
	for scheduled, at := range w.past.stepsBack(w.past.Table.Cycle(), 1) {
		if !at.Start.After(period) {
			if p := w.past.load(scheduled, at); p.state == held && w.size(p.Value) > 0 {
				points = append(points, p)
			}
			break
		}
	}
	return points
}

// lasting reports whether the partition is like one that has failed for long. A column with no values is a fault
// however long that lasts.
func (w watch) lasting(b Baseline) (lasting, seasonal bool) {
	now := w.past.Value
	if now.Values.Rows == 0 {
		return false, false
	}
	return w.past.lasting(b, measure.Whole, func(then profile) bool {
		for _, p := range w.past.loaded {
			if p.Value.Period == then.Period && p.state == held {
				return w.alike(p)
			}
		}
		return false
	})
}

// alike reports whether the partition would pass the worse threshold against that one alone.
func (w watch) alike(then *point[profile]) bool {
	now, before := w.size(w.past.Value), w.size(then.Value)
	if before == 0 || min(now, before) < w.minRows() && max(now, before) > 2*min(now, before) {
		return false
	}
	e, ok := w.compare([]*point[profile]{then})
	return ok && w.status(e) != result.Fail
}
