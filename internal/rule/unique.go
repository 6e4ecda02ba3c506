package rule

import (
	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Unique fails the rows whose key an earlier row has. A key with a NULL part is not checked.
type Unique struct {
	RowLimits
}

// Validate implements Kind.
func (k *Unique) Validate(v *Validation) {
	v.needKeys()
	k.validate(v)
}

// Judge implements Kind.
func (k *Unique) Judge(t *Turn) {
	t.eachKey(t.Rule.keys(), nil, func(c *Check, key []measure.Column) (result.Result, error) {
		checked, repeats := c.repeats(key)
		return k.judge(repeats, checked, do("repeat", "a key")), nil
	})
}

// repeats counts the rows that have the whole key, and those that repeat one, and scores its consistency.
func (c *Check) repeats(key []measure.Column) (checked, repeats int64) {
	checked = c.count(measure.NotNull(exprsOf(key)...))
	repeats = c.Get(measure.Of(measure.Duplicates, exprsOf(key)...)).Count()
	c.finding.Key, c.finding.Among = keysOf(key), c.Where
	c.finding.Failing = measure.And(c.Where, measure.Repeated(c.finding.Key, c.Slice, c.Where))
	c.score(score{dimension: result.Consistency, failed: repeats, checked: checked})
	return checked, repeats
}

func keysOf(columns []measure.Column) []measure.Expr {
	keys := exprsOf(columns)
	for i, key := range keys {
		keys[i] = measure.AsKey(key)
	}
	return keys
}
