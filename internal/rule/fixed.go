package rule

import (
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Fixed compares a metric with constant limits.
type Fixed struct {
	Measured
	Expect Interval `yaml:"expect" required:"true" doc:"\"> 0\", \"= 24\" or an interval such as \"[1, 5)\". Outside it the rule fails."`
	Warn   Interval `yaml:"warn" doc:"A narrower interval, outside which the rule warns."`
	InUnit
}

// Validate implements Kind.
func (k *Fixed) Validate(v *Validation) {
	k.Measured.validate(v)
	hasUnit := k.Metric.picksValue() || (!k.Metric.IsZero() && !k.Metric.ofTable() && !k.Metric.ofKeys() &&
		k.Metric.name != "mape" && k.Metric.name != "chi2")
	for _, iv := range []Interval{k.Expect, k.Warn} {
		if k.of(iv) != nil && !hasUnit {
			v.complain("unit", "remove the unit", "this metric is not in a column's unit")
			return
		}
	}
	k.InUnit.validate(v, k.Expect, k.columnNames(v.Rule))
}

// Judge implements Kind.
func (k *Fixed) Judge(t *Turn) {
	k.each(t, func(c *Check, g gauge) (result.Result, error) {
		var column string
		if len(g.Metric.columns) > 0 {
			column = g.Metric.columns[0]
		}
		accepted, err := k.limits(k.Expect, c.Scope, column, g.typ)
		if err != nil {
			return result.Result{}, err
		}
		usual, err := k.limits(k.Warn, c.Scope, column, g.typ)
		if err != nil {
			return result.Result{}, err
		}
		values := g.read(c.Scope)
		res := k.judgeGroups(func(group string) result.Result {
			value := values[group]
			shown := g.spell(c, value)
			// Rounded for show, a value just past a limit would read as on it.
			if slices.ContainsFunc(slices.Concat(accepted, usual), func(b bound) bool { return spell(b.value) == shown && value.Compare(b.value) != 0 }) {
				shown = value.String()
			}
			return k.judge(value, accepted, usual, g.label()+" is "+shown)
		}, values)
		res.Limit, res.FailOutside = "expect "+k.words(k.Expect), accepted.band()
		if !k.Warn.IsZero() {
			res.Limit, res.WarnOutside = res.Limit+", warn if "+k.beyond(k.Warn), usual.band()
		}
		return res, nil
	})
}

func (k *Fixed) judge(value measure.Number, accepted, usual limits, observed string) result.Result {
	switch {
	case !value.Defined():
		return valued(result.Fail, value, "%s", observed)
	case !accepted.contain(value):
		return valued(result.Fail, value, "%s, %s", observed, k.beyond(k.Expect))
	case !usual.contain(value):
		return valued(result.Warn, value, "%s, %s", observed, k.beyond(k.Warn))
	default:
		return valued(result.Pass, value, "%s", observed)
	}
}
