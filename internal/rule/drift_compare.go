package rule

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"dqgate/internal/measure"
	"dqgate/internal/result"
	"dqgate/internal/stats"
)

// evidence is a partition set against a baseline.
type evidence struct {
	record   result.Drift
	value, p float64
	// before and now are the rows behind the two sides, and baseline and current their curves, if they have any.
	before, now       stats.Tally
	baseline, current stats.Curve
	bins              binning
}

// against judges the partition by one baseline.
func (w watch) against(b Baseline, points []*point[profile]) result.Result {
	now, sizes := w.past.Value, make([]float64, len(points))
	var seen float64
	for i, p := range points {
		sizes[i], seen = w.size(p.Value), seen+w.tally(p.Value).Rows
	}
	if seen < w.minRows() {
		return w.past.noBaseline(fmt.Sprintf("the baseline %s has %s values, and drift needs %s", b, spellSize(seen), spellSize(w.minRows())))
	}
	slices.Sort(sizes)
	if size, usual := w.size(now), (sizes[len(sizes)/2]+sizes[(len(sizes)-1)/2])/2; size < w.minRows() && size < usual/2 {
		return result.Result{
			Status: result.Fail, Checked: new(int64(w.tally(now).Rows)), Limit: w.limits(w.measure).words(),
			Message: fmt.Sprintf("the column has collapsed: %s %s in %s rows, against the usual %s over %s",
				spellSize(size), plural(int64(size), "value", "values"), spellSize(now.all().Weight), spellSize(usual), b),
			Hint: "find out why the load left it empty, and load the partition again",
		}
	}
	e, ok := w.compare(points)
	if !ok {
		return w.past.noBaseline(fmt.Sprintf("the rows of the baseline %s are no longer in the table", b))
	}
	e.record.Baseline = b.text
	limits := w.limits(e.record.Measure)
	res := result.Result{
		Status: w.status(e), Value: &e.value, PValue: &e.p, Checked: new(int64(e.now.Rows)), Drift: &e.record,
		Limit: limits.words(), WarnOutside: upTo(limits.Warn.value), FailOutside: upTo(limits.Fail.value),
		Message: w.words(e),
	}
	if !res.Status.Troubled() && limits.status(e.breaches) != result.Pass {
		res.Message += ", which so few rows could show by chance"
	}
	if now.Strategy != "" {
		w.allowForSampling(&res, e, limits)
	}
	if res.Status.Troubled() {
		for _, i := range stats.BinnedOf(e.record).Moved(3) {
			bin := e.record.Bins[i]
			e.record.Moved = append(e.record.Moved, fmt.Sprintf("%s from %s to %s", bin.Label, spellShare(bin.P), spellShare(bin.Q)))
		}
		if w.measure != stats.DeltaMiss && len(e.record.Moved) > 0 {
			res.Message += "; most moved: " + e.record.Moved[0]
		}
		e.record.Cause, res.Hint = w.explain(e, points)
	}
	return res
}

func spellSize(rows float64) string { return spellCount(int64(math.Round(rows))) }

func spellShare(share float64) string { return spellPercent(measure.FromFloat(share)) }

func (w watch) words(e evidence) string {
	d := e.record
	value := strconv.FormatFloat(e.value, 'g', 4, 64)
	if e.value == math.MaxFloat64 {
		value = "infinite"
	}
	text := fmt.Sprintf("%s is %s against %s", d.Measure, value, d.Baseline)
	switch {
	case d.Measure == stats.DeltaMiss:
		text = fmt.Sprintf("%s of rows are NULL, against %s over %s", spellShare(d.Bins[0].Q), spellShare(d.Bins[0].P), d.Baseline)
	case d.Measure != w.measure:
		text += ", which is constant"
	}
	if d.NonFinite > 0 && d.Measure != stats.DeltaMiss {
		text += fmt.Sprintf(", without %s NaN or infinite %s", spellCount(d.NonFinite), plural(d.NonFinite, "value", "values"))
	}
	return text
}

func (e evidence) breaches(level Threshold) bool {
	return measure.FromFloat(e.value).Compare(level.value) > 0
}

// status counts a breach only if it is significant.
func (w watch) status(e evidence) result.Status {
	if e.p >= w.past.Table.Alpha() {
		return result.Pass
	}
	return w.limits(e.record.Measure).status(e.breaches)
}

// compare computes the measure against the points pooled. It reports false if their rows were needed and are not there.
func (w watch) compare(points []*point[profile]) (e evidence, ok bool) {
	now := w.past.Value
	e.record = result.Drift{Measure: w.measure, Rows: int64(now.Values.Rows), Missing: int64(now.Missing.Rows), NonFinite: int64(now.NonFinite.Rows)}
	var profiles []profile
	for _, p := range points {
		profiles, e.before = append(profiles, p.Value), e.before.Plus(w.tally(p.Value))
		e.record.Partitions = append(e.record.Partitions, p.Label)
		e.record.BaselineRows += int64(p.Value.Values.Rows)
		e.record.BaselineMissing += int64(p.Value.Missing.Rows)
		e.record.BaselineNonFinite += int64(p.Value.NonFinite.Rows)
	}
	slices.Reverse(e.record.Partitions)
	profiles, e.now = append(profiles, now), w.tally(now)

	var counts [][]float64
	switch a := w.axes[0]; {
	case w.measure == stats.DeltaMiss:
		e.bins.labels = []string{"NULL", "not NULL"}
		for _, p := range profiles {
			counts = append(counts, []float64{p.Missing.Weight, p.Values.Weight + p.NonFinite.Weight})
		}
	case len(w.axes) > 1:
		if e.bins.labels, counts, ok = w.jointCounts(points, profiles); !ok {
			return e, false
		}
	default:
		if w.afresh() {
			profiles = w.describeAfresh(a, points, profiles, 0)
		}
		if w.past.Err() != nil || a.ordered && !slices.ContainsFunc(profiles[:len(points)], func(p profile) bool { return len(p.Summary) > 0 }) {
			return e, false
		}
		e.bins = w.binning(a, profiles[:len(points)])
		if slices.ContainsFunc(profiles, e.bins.lacks) && w.past.measurable() {
			profiles = w.describeAfresh(a, points, profiles, manyCategories)
			e.bins = w.binning(a, profiles[:len(points)])
		}
		for _, p := range profiles {
			counts = append(counts, e.bins.counts(p))
			e.record.Approximate = e.record.Approximate || !p.Summary.Exact() || e.bins.lacks(p)
		}
	}
	if w.past.Err() != nil || floats.Sum(counts[len(points)]) == 0 {
		return e, false
	}
	if !w.pool(&e, profiles, counts) {
		return e, false
	}
	return e, w.measureBy(&e)
}

// pool sums the baseline's counts and curves, and records the bins. The last of the profiles is this partition's.
func (w watch) pool(e *evidence, profiles []profile, counts [][]float64) bool {
	last := len(counts) - 1
	var factors [][]float64
	if w.Robust && last >= 3 && !e.bins.constant {
		factors = stats.RobustFactors(counts[:last])
	}
	pooled, curves := make([]float64, len(e.bins.labels)), make([]stats.Curve, last)
	for i, row := range counts[:last] {
		if curves[i] = profiles[i].curve(); factors != nil {
			floats.Mul(row, factors[i])
			curves[i] = curves[i].Reweighed(e.bins.edges, factors[i])
		}
		floats.Add(pooled, row)
	}
	e.baseline, e.current = stats.Pool(curves...), profiles[last].curve()
	p, q := stats.Shares(pooled), stats.Shares(counts[last])
	for i, label := range e.bins.labels {
		if p[i] > 0 || q[i] > 0 || w.measure == stats.DeltaMiss {
			e.record.Bins = append(e.record.Bins, result.Bin{Label: label, P: p[i], Q: q[i]})
		}
	}
	return floats.Sum(pooled) > 0
}

// measureBy completes the record, and takes the value from it.
func (w watch) measureBy(e *evidence) bool {
	d, n, m := &e.record, e.before.Size(), e.now.Size()
	if d.Measure == stats.W1 && e.baseline.Constant() {
		d.Measure = stats.PSI
	}
	switch {
	case d.Measure == stats.DeltaMiss:
		e.p = stats.ProportionsP(d.Bins[0].P, d.Bins[0].Q, n, m)
	case stats.NeedsOrder(d.Measure):
		d.BaselineCurve, d.Curve = stats.Record(d.Measure, e.baseline, e.current, n, m)
		if d.Measure == stats.W1 {
			d.Scale = e.baseline.Scale()
		}
		if w.axes[0].secret {
			disguise(d)
		}
		gap, _ := stats.Kolmogorov(e.baseline, e.current)
		e.p = stats.KolmogorovP(gap, n, m)
	default:
		d.BaselineSmoothing, d.Smoothing = *cmp.Or(w.Smoothing, new(stats.Smoothing(n))), *cmp.Or(w.Smoothing, new(stats.Smoothing(m)))
		e.p = stats.BinnedOf(*d).PValue(n, m)
	}
	var err error
	if e.value, err = stats.Recompute(*d); d.Measure == stats.AD {
		e.p = stats.AndersonP(e.value)
	}
	if err == nil && (math.IsNaN(e.value+e.p) || math.IsInf(d.Scale, 0)) {
		err = fmt.Errorf("the values of %s are too large for %s", strings.Join(namesOf(w.past.finding.Columns), ", "), d.Measure)
	}
	w.past.Stop(err)
	return err == nil
}

// disguise takes the column's own values out of recorded curves, and leaves the drift value as it is.
func disguise(d *result.Drift) {
	var places []float64
	for _, point := range slices.Concat(d.BaselineCurve, d.Curve) {
		places = append(places, point[0])
	}
	slices.Sort(places)
	places = slices.Compact(places)
	for _, curve := range [][][3]float64{d.BaselineCurve, d.Curve} {
		for i, point := range curve {
			rank, _ := slices.BinarySearch(places, point[0])
			x := float64(rank)
			if d.Measure == stats.W1 {
				x = (point[0] - places[len(places)/2]) / d.Scale
			}
			curve[i][0], curve[i][1] = x, x
		}
	}
	if d.Measure == stats.W1 {
		d.Scale = 1
	}
}

// allowForSampling adds the interval, and lets the rule fail only if all of it is past the limit.
func (w watch) allowForSampling(res *result.Result, e evidence, limits Thresholds) {
	limit := cmp.Or(limits.Fail, limits.Warn).value.Float64()
	res.Sampling = w.past.sampling(w.past.Value.Strategy, e.now)
	res.Sampling.Effect = new(stats.Finite(e.value - limit))
	if w.past.Value.Strategy == headStrategy {
		return
	}
	d, n, m := e.record, e.before.Precision(), e.now.Precision()
	var plausible stats.Plausible
	if len(e.baseline) == 0 || e.bins.constant && !stats.NeedsOrder(d.Measure) {
		plausible = stats.BinnedOf(d).Plausible(d.Measure, e.value, n, m)
	} else {
		plausible = stats.PlausibleOf(d.Measure, e.value, e.baseline, e.current, n, m, func(p, q stats.Curve) float64 {
			if stats.NeedsOrder(d.Measure) {
				return stats.Distance(d.Measure, p, q, e.before.Size(), e.now.Size())
			}
			edges := e.bins.edges
			if len(w.Bins) < 2 {
				edges = p.Edges(cmp.Or(w.binCount(), quantileBins))
			}
			return stats.Binned{P: stats.Shares(p.Counts(edges)), Q: stats.Shares(q.Counts(edges)), AlphaP: d.BaselineSmoothing, AlphaQ: d.Smoothing}.Value(d.Measure)
		})
	}
	alpha := w.past.Table.Alpha()
	low := min(plausible.Low(alpha), e.value)
	res.Sampling.Interval, res.Sampling.Confidence = &result.Band{Low: measure.FromFloat(low).Pointer()}, 1-alpha
	if res.Status == result.Fail && !(low > limit) {
		res.Status, res.Hint = result.Warn, largerSampleHint
		res.Message += unprovenWords
	}
}
