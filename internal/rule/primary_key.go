package rule

import (
	"fmt"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// PrimaryKey fails the rows whose key has a NULL part or repeats an earlier row's.
type PrimaryKey struct {
	RowLimits
}

// Validate implements Kind.
func (k *PrimaryKey) Validate(v *Validation) {
	v.needKeys()
	k.validate(v)
}

// Judge implements Kind.
func (k *PrimaryKey) Judge(t *Turn) {
	t.eachKey(t.Rule.keys(), nil, func(c *Check, key []measure.Column) (result.Result, error) {
		rows, missing := c.nulls(key)
		_, repeats := c.repeats(key)
		if missing == 0 {
			return k.judge(repeats, rows, do("repeat", "a key")), nil
		}
		c.finding.Failing = measure.Or(measure.And(c.Where, anyNull(key)), c.finding.Failing)
		if repeats == 0 {
			return k.judge(missing, rows, do("lack", "a key")), nil
		}
		detail := fmt.Sprintf("a key of their own (%s NULL, %s repeated)", spellCount(missing), spellCount(repeats))
		return k.judge(missing+repeats, rows, do("lack", detail)), nil
	})
}
