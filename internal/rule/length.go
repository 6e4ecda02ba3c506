package rule

import (
	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Length fails the rows whose length in characters is outside an interval.
type Length struct {
	Rule Interval `yaml:"rule" required:"true" doc:"An interval such as \"[1, 64]\", or a comparison such as \"<= 64\"."`
	RowLimits
}

// Validate implements Kind.
func (k *Length) Validate(v *Validation) {
	v.needColumns()
	k.validate(v)
	if _, err := k.Rule.in(measure.BigInt, nil, measure.Int(1)); err != nil || k.Rule.unit != nil {
		v.complain("rule", `write it as "[1, 64]"`, "a length is a plain number of characters")
	}
}

// Judge implements Kind.
func (k *Length) Judge(t *Turn) {
	t.eachColumn(func(c *Check, column measure.Column) (result.Result, error) {
		accepted, err := k.Rule.in(measure.BigInt, nil, measure.Int(1))
		if err != nil {
			return result.Result{}, err
		}
		if err := needText(column); err != nil {
			return result.Result{}, err
		}
		wrong := "a length " + InUnit{}.beyond(k.Rule)
		return k.run(c, rowTest{
			checked: measure.NotNull(column.Expr()), failing: accepted.outside(measure.Length(column.Expr())),
			fault: [2]string{"has " + wrong, "have " + wrong}, dimension: result.Validity,
		})
	})
}

// needText refuses the types that engines spell differently, such as floats and timestamps.
func needText(column measure.Column) error {
	switch column.Type.Class {
	case measure.Float, measure.Decimal, measure.Timestamp, measure.Instant, measure.Time:
		return wrongType(column, "text")
	default:
		return nil
	}
}
