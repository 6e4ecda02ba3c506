package rule

import (
	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// NotNull fails the rows whose value is NULL.
type NotNull struct {
	RowLimits
}

// Validate implements Kind.
func (k *NotNull) Validate(v *Validation) {
	v.needKeys()
	k.validate(v)
}

// Judge implements Kind. A composite key is NULL where any part of it is.
func (k *NotNull) Judge(t *Turn) {
	t.eachKey(t.Rule.keys(), nil, func(c *Check, key []measure.Column) (result.Result, error) {
		rows, missing := c.nulls(key)
		c.finding.Failing = measure.And(c.Where, anyNull(key))
		return k.judge(missing, rows, are("NULL")), nil
	})
}

// nulls counts the rows, and those of them that lack a part of the key, and scores its completeness.
func (c *Check) nulls(key []measure.Column) (rows, missing int64) {
	rows = c.count(measure.Expr{})
	missing = rows - c.count(measure.NotNull(exprsOf(key)...))
	c.score(score{dimension: result.Completeness, failed: missing, checked: rows})
	return rows, missing
}

func anyNull(key []measure.Column) measure.Expr {
	parts := exprsOf(key)
	for i, part := range parts {
		parts[i] = measure.IsNull(part)
	}
	return measure.Or(parts...)
}
