package rule

import (
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Range fails the rows whose value is outside an interval, as NaN always is.
type Range struct {
	Rule Interval `yaml:"rule" required:"true" doc:"An interval such as \"[0, 1e6)\", or a comparison such as \">= 0\"."`
	InUnit
	RowLimits
}

// Validate implements Kind.
func (k *Range) Validate(v *Validation) {
	v.needColumns()
	k.RowLimits.validate(v)
	k.InUnit.validate(v, k.Rule, slices.Concat(v.Rule.keys()...))
}

// Judge implements Kind.
func (k *Range) Judge(t *Turn) {
	t.eachColumn(func(c *Check, column measure.Column) (result.Result, error) {
		if !column.Type.Ordered() {
			return result.Result{}, wrongType(column, "numbers, dates or times")
		}
		accepted, err := k.limits(k.Rule, c.Scope, column.Name, column.Type)
		if err != nil {
			return result.Result{}, err
		}
		return k.run(c, rowTest{
			checked: measure.NotNull(column.Expr()), failing: accepted.outside(column.Expr()),
			fault: are(k.beyond(k.Rule)), dimension: result.Validity,
		})
	})
}
