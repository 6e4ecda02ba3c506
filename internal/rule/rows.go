package rule

import (
	"fmt"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// RowLimits are the thresholds of a row rule: counts of failing rows, or percentages of the rows checked.
type RowLimits struct {
	Thresholds
}

func (l RowLimits) validate(v *Validation) {
	l.validateOrder(v)
	l.each(func(key string, level Threshold) {
		switch {
		case level.sigma:
			v.complain(key, "write a count of rows, or a percentage", "only volatility and difference rules take sigma")
		case level.percent && level.value.Cmp(measure.Int(1)) > 0:
			v.complain(key, "", "no more than 100%% of the rows can fail")
		case !level.percent && level.value.Floor().Cmp(level.value) != 0:
			v.complain(key, "write a percentage with its sign, such as 5%", "%s is not a whole number of rows", level)
		}
	})
}

// rowTest is what a row rule asks of each row.
type rowTest struct {
	// checked selects the rows that the test applies to, and failing those of them that fail it.
	checked, failing measure.Expr
	// fault completes "1 row …" and "3 rows …".
	fault     [2]string
	dimension result.Dimension
}

// run counts the failing rows and judges them.
func (l RowLimits) run(c *Check, test rowTest) (result.Result, error) {
	failed, checked := c.count(test.failing), c.count(test.checked)
	c.finding.Failing = measure.Guarded(c.Where, test.failing)
	c.score(score{
		dimension: test.dimension, failed: failed, checked: checked,
		failing: c.finding.Failing, among: measure.And(c.Where, test.checked),
	})
	return l.judge(failed, checked, test.fault), nil
}

func (l RowLimits) judge(failed, checked int64, fault [2]string) result.Result {
	levels, value, whole := l.orZero(), measure.Int(failed), measure.Int(checked)
	res := result.Result{
		Status: levels.status(func(level Threshold) bool { return value.Cmp(level.of(whole)) > 0 }),
		Value:  value.Pointer(), Unit: result.Rows, Checked: &checked, Limit: levels.words(),
		WarnOutside: upTo(levels.Warn.of(whole)), FailOutside: upTo(levels.Fail.of(whole)),
		Message: fmt.Sprintf("%s of %s %s %s", spell(value), spell(whole), plural(checked, "row", "rows"), plural(failed, fault[0], fault[1])),
	}
	switch {
	case checked == 0:
		res.Status, res.Message = result.Warn, "there is no value to check"
		res.Hint = "every row is NULL here, or is left out by `where`"
	case failed > 0 && (levels.Warn.percent || levels.Fail.percent):
		res.Message += " (" + spellPercent(measure.Ratio(failed, checked)) + ")"
	}
	return res
}

func upTo(limit measure.Number) *result.Band {
	if limit.IsNull() {
		return nil
	}
	return &result.Band{High: limit.Pointer()}
}

// are is a fault such as "is NULL", "are NULL".
func are(rest string) [2]string { return [2]string{"is " + rest, "are " + rest} }

// do is a fault such as "repeats a key", "repeat a key".
func do(verb, rest string) [2]string { return [2]string{verb + "s " + rest, verb + " " + rest} }
