package rule

import (
	"errors"
	"slices"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Distribution limits a quantile. Its verdict comes from counts, which cost far less than a sort.
type Distribution struct {
	Rule QuantileRule `yaml:"rule" required:"true" doc:"A quantile and its limit, such as \"p99 <= 200\" or \"median in [10, 20]\"."`
	InUnit
	Grouping
}

// QuantileRule is "p99 <= 200" or "median in [10, 20]".
type QuantileRule struct {
	quantile Metric
	limits   Interval
}

// UnmarshalText parses the rule.
func (q *QuantileRule) UnmarshalText(raw []byte) error {
	text := plainSigns(string(raw))
	end := strings.IndexAny(text, " <>=[(")
	if end < 0 || quantileOf(strings.ToLower(text[:end])).IsNull() {
		return errors.New(`write a quantile and its limit, such as "p99 <= 200" or "median in [10, 20]"`)
	}
	if err := q.quantile.UnmarshalText([]byte(text[:end])); err != nil {
		return err
	}
	return q.limits.UnmarshalText([]byte(strings.TrimPrefix(strings.TrimSpace(text[end:]), "in")))
}

// quantileRows is the largest partition on which a pass shows the quantile itself.
const quantileRows = 100_000

func (k *Distribution) title() string { return k.Rule.quantile.name }

// Validate implements Kind.
func (k *Distribution) Validate(v *Validation) {
	v.needColumns()
	k.validate(v, k.Rule.limits, slices.Concat(v.Rule.keys()...))
}

func (k *Distribution) metric(column measure.Column) Metric {
	metric := k.Rule.quantile
	metric.columns = []string{column.Name}
	return metric
}

// Judge implements Kind.
func (k *Distribution) Judge(t *Turn) {
	label := func(key []measure.Column) string { return k.metric(key[0]).String() }
	t.eachKey(t.Rule.keys(), label, func(c *Check, key []measure.Column) (result.Result, error) {
		column := key[0]
		if !column.Type.Ordered() {
			return result.Result{}, wrongType(column, "numbers, dates or times")
		}
		accepted, err := k.limits(k.Rule.limits, c.Scope, column.Name, column.Type)
		if err != nil {
			return result.Result{}, err
		}
		c.withheld = c.Table.IsSensitive(column.Name)
		res, err := k.judgeSample(c, column, accepted)
		res.Limit = "expect " + k.Rule.quantile.name + " " + k.words(k.Rule.limits)
		return res, err
	})
}

func (k *Distribution) judgeExactly(c *Check, column measure.Column, accepted limits) (result.Result, error) {
	g, err := k.group(c.Scope)
	if err != nil {
		return result.Result{}, err
	}
	x := column.Expr()
	counts := g.get(measure.CountOf(measure.NotNull(x)))
	var nans measure.Groups
	if x.Type.NaN {
		nans = g.get(measure.CountOf(measure.IsNaN(x)))
	}
	met := map[string]bool{}
	for group, n := range counts {
		met[group] = n.Sign() > 0 && nans[group].Sign() == 0
	}
	var beyond measure.Number
	for _, b := range accepted {
		for group, ok := range k.meets(g, x, b, counts) {
			met[group] = met[group] && ok
		}
		beyond = measure.Int(beyond.Int64() + g.get(measure.CountOf(b.violated(x)))[measure.Whole].Int64())
	}
	// Where the quantile is sure to be shown, it shares the scan of the counts.
	if all, err := c.Lookup(c.Slice, measure.Rows()); k.By != "" || (err == nil && all.Count() <= quantileRows) {
		k.metric(column).readValues(g, x)
	}
	rows := c.count(measure.Expr{})
	if c.Err() != nil {
		return result.Result{}, c.Err()
	}
	if n := counts[measure.Whole]; k.By == "" && rows > quantileRows && met[measure.Whole] {
		share := n.Sub(beyond).Div(n)
		res := valued(result.Pass, share, "%s is within the limit, as are %s of the values", c.metric, spellPercent(share))
		res.Unit, res.Checked = result.Fraction, new(n.Int64())
		return res, nil
	}
	quantiles := k.metric(column).readValues(g, x)
	res := k.judgeGroups(func(group string) result.Result {
		value := quantiles[group]
		res := valued(passIf(met[group]), value, "%s is %s", c.metric, spellAs(value, column.Type, c.Table.Zone))
		if !met[group] && value.Defined() {
			res.Message += ", " + k.beyond(k.Rule.limits)
		}
		res.Checked = new(counts[group].Int64())
		return res
	}, counts)
	res.FailOutside = accepted.band()
	return res, nil
}

// meets reports for each group whether its quantile meets the bound.
func (k *Distribution) meets(g grouped, x measure.Expr, b bound, counts measure.Groups) map[string]bool {
	met := map[string]bool{}
	if b.operator == "=" || b.operator == "<>" {
		atMost := k.meets(g, x, bound{operator: "<=", value: b.value}, counts)
		atLeast := k.meets(g, x, bound{operator: ">=", value: b.value}, counts)
		for group := range counts {
			met[group] = (atMost[group] && atLeast[group]) == (b.operator == "=")
		}
		return met
	}
	// The sorted values are a low run and a high run, one of which violates the bound.
	upper, violated := b.operator[0] == '<', b.violated(x)
	violations, low, high := g.get(measure.CountOf(violated)), measure.Not(violated), violated
	if !upper {
		low, high = high, low
	}
	if g.Err() != nil {
		return met
	}
	for group, n := range counts {
		lowRun := violations[group]
		if upper {
			lowRun = n.Sub(lowRun)
		}
		lastLow := lowRun.Sub(measure.Int(1))
		switch rank := k.Rule.quantile.fraction.Mul(n.Sub(measure.Int(1))); {
		case n.Sign() == 0:
		case rank.Cmp(lastLow) <= 0:
			met[group] = upper
		case rank.Cmp(lowRun) >= 0:
			met[group] = !upper
		default:
			below := g.get(measure.Of(measure.Max, measure.When(low, x)))[group]
			above := g.get(measure.Of(measure.Min, measure.When(high, x)))[group]
			weight := rank.Sub(lastLow)
			quantile := below.Mul(measure.Int(1).Sub(weight)).Add(above.Mul(weight))
			met[group] = quantile.Defined() && b.satisfied(quantile.Cmp(b.value))
		}
	}
	return met
}
