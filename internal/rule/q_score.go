package rule

import (
	"errors"
	"fmt"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// QScore gates on the table's q_score.
type QScore struct {
	Warn Threshold `yaml:"warn" doc:"The rule warns below this. The default is 0.95."`
	Fail Threshold `yaml:"fail" doc:"The rule fails below this. The default is 0.90."`
}

// NeedsScore reports whether the rule is judged after the others, on their q_score.
func (r *Rule) NeedsScore() bool {
	_, ok := r.Kind.(*QScore)
	return ok
}

func (k *QScore) levels() Thresholds {
	levels := Thresholds{Warn: k.Warn, Fail: k.Fail}
	if levels.Fail.IsZero() {
		levels.Fail = Threshold{value: measure.Ratio(90, 100)}
		if !k.Warn.IsZero() && k.Warn.value.Cmp(levels.Fail.value) < 0 {
			levels.Fail = zeroThreshold
		}
	}
	if levels.Warn.IsZero() {
		levels.Warn = Threshold{value: measure.Ratio(95, 100)}
	}
	return levels
}

// Validate implements Kind.
func (k *QScore) Validate(v *Validation) {
	v.refuseColumns()
	Thresholds{Warn: k.Warn, Fail: k.Fail}.each(func(key string, level Threshold) {
		if level.sigma || level.value.Cmp(measure.Int(1)) > 0 {
			v.complain(key, "write it as 0.95 or 95%", "q_score lies between 0 and 1")
		}
	})
	if !k.Warn.IsZero() && !k.Fail.IsZero() && k.Warn.value.Cmp(k.Fail.value) < 0 {
		v.complain("warn", "swap them", "warn (%s) is below fail (%s), so the rule could never warn", k.Warn, k.Fail)
	}
}

// Judge implements Kind.
func (k *QScore) Judge(t *Turn) {
	t.check("", "", func(*Check) (result.Result, error) {
		table := result.Table{Fields: t.Score.Fields}
		table.Rescore()
		if t.Score.Incomplete {
			return result.Result{}, errors.New("q_score is incomplete, since another rule could not be checked")
		}
		if table.QScore == nil {
			return result.Result{}, errors.New("q_score is not measured: no rule that counts towards it was run")
		}
		value, levels := measure.FromFloat(*table.QScore), k.levels()
		res := valued(levels.status(func(level Threshold) bool { return value.Compare(level.value) < 0 }), value, "q_score is %s", spell(value))
		res.Limit = fmt.Sprintf("warn below %s, fail below %s", levels.Warn.value, levels.Fail.value)
		res.WarnOutside, res.FailOutside = &result.Band{Low: levels.Warn.value.Pointer()}, &result.Band{Low: levels.Fail.value.Pointer()}
		return res, nil
	})
}
