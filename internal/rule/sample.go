package rule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/result"
	"dqgate/internal/stats"
)

const headStrategy, randomStrategy, stratifiedStrategy = "head", "random", "stratified"

const (
	unprovenWords    = "; the sample is too small to prove that it fails"
	largerSampleHint = "raise sample.rows, or remove `sample`, to decide it"
)

// draw is the rows that distribution and drift rules read: the table's sample of a scope, or all of it.
// A row is drawn with probability 1/w for a whole number w, so weighted counts stay exact.
type draw struct {
	Scope
	// strategy is empty where every row is read.
	strategy string
	// Either each row has its own weight, or all have the same one, which the engine then leaves out.
	weight measure.Expr
	every  float64
}

// draw applies the table's sample. It reports false while it waits for the counts that set the rates.
func (s Scope) draw() (d draw, ok bool) {
	sample, whole := s.Table.Sample, draw{Scope: s, every: 1}
	if sample == nil {
		return whole, true
	}
	rows, err := s.World.Lookup(s.Slice, measure.Measure{Kind: measure.Count, Where: s.Where})
	d = draw{Scope: s, strategy: cmp.Or(sample.Strategy, randomStrategy), every: 1}
	var weight measure.Expr
	switch s.Stop(err); {
	case d.strategy == stratifiedStrategy:
		if d.weight, err = s.strataWeights(*sample, rows.Count()); err != nil {
			s.Stop(err)
			return d, false
		}
		weight = d.weight
	case err != nil:
		return d, false
	case rows.Count() <= sample.Rows:
		return whole, true
	case d.strategy == headStrategy:
		head := *s.View // other rules share the view
		head.Slice = measure.Slice{Source: s.Slice.Source, From: measure.Head(s.Slice, s.Where, sample.Rows), Past: s.Slice.Past}
		d.View, d.Where, d.every = &head, measure.Expr{}, float64(rows.Count())/float64(sample.Rows)
		return d, true
	default:
		if d.every = math.Round(float64(rows.Count()) / float64(sample.Rows)); d.every > 1 {
			weight = measure.IntLiteral(int64(d.every))
		}
	}
	if weight.IsZero() || !s.addressable() {
		return whole, true
	}
	d.Where = measure.And(measure.Drawn(measure.Varying(weight), sample.Seed), s.Where)
	if !d.weight.IsZero() {
		d.weight = measure.Varying(d.weight)
	}
	return d, true
}

// addressable reports whether the relation's rows have addresses to be drawn by. Those of a view or a query have none.
func (s Scope) addressable() bool {
	_, err := s.World.Describe(s.Slice.Source, measure.Addresses(s.Slice.From))
	return err == nil && !slices.ContainsFunc(s.Columns, func(c measure.Column) bool { return Globs("rowid", c.Name) })
}

// mostStrata is how many strata get a rate of their own. Smaller ones share the rate of the whole.
const mostStrata = 200

// strataWeights gives each stratum its quota, and shares out the remaining rows by size, with a floor for small strata.
// The weight is absent where every row would be drawn.
func (s Scope) strataWeights(sample Sample, rows int64) (measure.Expr, error) {
	name := cmp.Or(append([]string{sample.By}, s.Table.Contract.Role("stratum")...)...)
	if name == "" {
		return measure.Expr{}, errors.New("a stratified sample needs `by`, or a column with the role stratum in the contract")
	}
	column, err := s.Column(name)
	if err != nil {
		return measure.Expr{}, fmt.Errorf("sample: %w", err)
	}
	stratum := measure.Readable(column.Expr())
	sizes, err := s.World.Lookup(s.Slice, measure.Measure{Kind: measure.Frequencies, Of: []measure.Expr{stratum}, Where: s.Where, Limit: mostStrata})
	if err != nil || rows == 0 {
		// The row count has left its own error, or there is nothing to draw.
		return measure.Expr{}, cmp.Or(err, s.Err())
	}
	wanted, quotas := float64(sample.Rows), map[string]float64{}
	spare, others := wanted, float64(rows)
	for _, key := range slices.Sorted(maps.Keys(sizes.Groups)) {
		if quota, ok := sample.Quotas[key]; ok {
			if quota < 1 {
				quota *= wanted
			}
			size := sizes.Groups[key].Float64()
			quotas[key], spare, others = quota, spare-min(quota, size), others-size
		}
	}
	// Strata without a quota are never left out, or the sample would not stand for the partition.
	least := wanted / 10 / float64(max(len(sizes.Groups), 1))
	weightOf := func(size, drawn float64) int64 { return int64(max(1, math.Round(size/max(drawn, 1)))) }
	usual := weightOf(others, max(spare, wanted/10))
	strata := map[int64][]string{}
	for _, key := range slices.Sorted(maps.Keys(sizes.Groups)) {
		size := sizes.Groups[key].Float64()
		weight := min(usual, weightOf(size, least))
		if quota, ok := quotas[key]; ok {
			weight = weightOf(size, cmp.Or(quota, least))
		}
		if weight != usual {
			strata[weight] = append(strata[weight], key)
		}
	}
	var cases []measure.Expr
	for _, weight := range slices.Sorted(maps.Keys(strata)) {
		cases = append(cases, isOneOf(stratum, strata[weight]...), measure.IntLiteral(weight))
	}
	switch {
	case rows <= sample.Rows || len(cases) == 0 && usual == 1:
		return measure.Expr{}, nil
	case len(cases) == 0:
		return measure.IntLiteral(usual), nil
	}
	return s.hiding(measure.Case(append(cases, measure.IntLiteral(usual))...)), nil
}

// hiding keeps an expression that holds values from rows out of the recorded SQL, if it reads a sensitive column.
func (v *View) hiding(e measure.Expr) measure.Expr {
	if slices.ContainsFunc(e.Find("column"), func(column measure.Expr) bool { return v.Table.IsSensitive(column.Text) }) {
		return measure.Secret(e)
	}
	return e
}

// weighing narrows a measure to the draw, and makes its counts sums of weights.
func (d draw) weighing(m measure.Measure) measure.Measure {
	m.Where, m.Weight = measure.And(d.Where, m.Where), d.weight
	return m
}

func (d draw) weighed(m measure.Measure) measure.Value { return d.Read(d.Slice, d.weighing(m)) }

// scale turns a weighed count into rows of the partition.
func (d draw) scale() float64 { return d.every }

// tally counts the drawn rows where the condition holds.
func (d draw) tally(condition measure.Expr) stats.Tally {
	rows := float64(d.count(condition))
	if d.weight.IsZero() {
		return stats.Tally{Rows: rows, Weight: rows * d.every, Squares: rows * d.every * d.every}
	}
	sum := func(e measure.Expr) float64 {
		return float64(d.Get(measure.Of(measure.Sum, measure.When(condition, e))).Count())
	}
	return stats.Tally{Rows: rows, Weight: sum(d.weight), Squares: sum(measure.Arithmetic(measure.AsFloat(d.weight), "*", d.weight))}
}

func (c *Check) sampling(strategy string, drawn stats.Tally) *result.Sampling {
	return &result.Sampling{Strategy: strategy, Rows: int64(drawn.Rows), Seed: c.Table.Sample.Seed}
}

// judgeSample judges a quantile on the table's sample, or on every row where a sample cannot serve.
func (k *Distribution) judgeSample(c *Check, column measure.Column, accepted limits) (result.Result, error) {
	if c.Table.Sample == nil || k.By != "" || slices.ContainsFunc(accepted, func(b bound) bool { return b.operator == "=" || b.operator == "<>" }) {
		return k.judgeExactly(c, column, accepted)
	}
	d, ok := c.draw()
	x := column.Expr()
	if !ok {
		return result.Result{}, c.Err()
	} else if d.strategy == "" {
		return k.judgeExactly(c, column, accepted)
	}
	all := d.tally(measure.NotNull(x))
	if d.strategy == headStrategy {
		head := *c
		head.Scope = d.Scope
		res, err := k.judgeExactly(&head, column, accepted)
		res.Sampling = c.sampling(d.strategy, all)
		return res, err
	}
	a := axis{Column: column}
	finite, beyond := d.tally(a.usable()), make([]stats.Tally, len(accepted))
	for i, b := range accepted {
		beyond[i] = d.tally(b.violated(x))
	}
	curve := d.summary(measure.AsFloat(x), a.usable()).Curve()
	if c.Err() != nil {
		return result.Result{}, c.Err()
	} else if len(curve) == 0 || finite != all {
		return k.judgeExactly(c, column, accepted)
	}
	return k.estimate(c, column, accepted, d.strategy, curve, all, beyond), nil
}

// estimate fails a quantile only if the share of rows beyond a limit proves it.
func (k *Distribution) estimate(c *Check, column measure.Column, accepted limits, strategy string, curve stats.Curve, all stats.Tally, beyond []stats.Tally) result.Result {
	number := func(x float64) measure.Number {
		if column.Type.Class == measure.Float && column.Type.Bits == 32 {
			return measure.FromFloat(x).AsFloat32()
		}
		return measure.FromFloat(x)
	}
	level, alpha := k.Rule.quantile.fraction.Float64(), c.Table.Alpha()/float64(max(len(accepted), 1))
	value, p, effect, interval := number(curve.Quantile(level)), 1.0, math.Inf(-1), &result.Band{}
	var proven bool
	for i, b := range accepted {
		share, past := stats.EstimateShare(beyond[i], all), value.Sub(b.value).Float64()
		low, high := stats.QuantileBounds(curve, level, share.Size, alpha)
		end, within := &interval.Low, 1-level
		if b.operator[0] == '>' {
			end, within, low, past = &interval.High, level, high, -past
		}
		// The counts are exact and the curve is not. Where they disagree, the interval reaches the limit.
		chance, reach := share.AboveP(within), number(low)
		if outside := reach.Finite() && !b.satisfied(reach.Cmp(b.value)); outside && chance >= alpha {
			reach = b.value
		} else if outside {
			proven = true
		}
		p, effect, *end = min(p, chance), max(effect, past), reach.Pointer()
	}
	res := valued(result.Pass, value, "%s is about %s", c.metric, spellAs(value, column.Type, c.Table.Zone))
	if proven {
		res.Status, res.Message = result.Fail, res.Message+", "+k.beyond(k.Rule.limits)
	} else if !accepted.contain(value) {
		res.Status, res.Message, res.Hint = result.Warn, res.Message+", "+k.beyond(k.Rule.limits)+unprovenWords, largerSampleHint
	}
	res.PValue, res.Checked, res.FailOutside = new(min(1, p*float64(len(accepted)))), new(int64(all.Rows)), accepted.band()
	res.Sampling = c.sampling(strategy, all)
	res.Sampling.Effect, res.Sampling.Interval, res.Sampling.Confidence = measure.FromFloat(effect).Pointer(), interval, 1-c.Table.Alpha()
	return res
}
