package rule

import (
	"fmt"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Threshold is a number, a percentage, or a count of standard deviations. The zero Threshold is absent.
type Threshold struct {
	text           string
	value          measure.Number
	percent, sigma bool
}

// UnmarshalText reads 10, 5% or 3sigma.
func (t *Threshold) UnmarshalText(raw []byte) error {
	text := plainSigns(string(raw))
	digits, sigma := strings.CutSuffix(strings.ReplaceAll(strings.ToLower(text), "σ", "sigma"), "sigma")
	value, percent, err := parseAmount(digits)
	if err != nil || !value.Finite() || (sigma && percent) {
		return fmt.Errorf("%q is not a threshold: write a number such as 10, or a percentage such as 5%%", text)
	}
	if value.Sign() < 0 {
		return fmt.Errorf("a threshold has no sign: write %s", strings.TrimPrefix(text, "-"))
	}
	*t = Threshold{text: text, value: value, percent: percent, sigma: sigma}
	return nil
}

// IsZero reports whether no threshold was given.
func (t Threshold) IsZero() bool { return t.value.IsNull() }

func (t Threshold) String() string { return t.text }

// of is the threshold as an amount, where 100% is the whole. It is NULL when the threshold is absent.
func (t Threshold) of(whole measure.Number) measure.Number {
	if t.percent {
		return t.value.Mul(whole.Abs())
	}
	return t.value
}

var zeroThreshold = Threshold{text: "0", value: measure.Int(0)}

// Thresholds are the two levels of a rule. Each is breached by a strictly greater value.
type Thresholds struct {
	Warn Threshold `yaml:"warn" doc:"The rule warns above this."`
	Fail Threshold `yaml:"fail" doc:"The rule fails above this. With only warn, it never fails."`
}

// orZero makes any amount fail where neither level is given.
func (t Thresholds) orZero() Thresholds {
	if t.Warn.IsZero() && t.Fail.IsZero() {
		t.Fail = zeroThreshold
	}
	return t
}

// status is the worst level that is given and breached.
func (t Thresholds) status(breached func(Threshold) bool) result.Status {
	switch {
	case !t.Fail.IsZero() && breached(t.Fail):
		return result.Fail
	case !t.Warn.IsZero() && breached(t.Warn):
		return result.Warn
	default:
		return result.Pass
	}
}

func (t Thresholds) each(visit func(key string, level Threshold)) {
	if !t.Warn.IsZero() {
		visit("warn", t.Warn)
	}
	if !t.Fail.IsZero() {
		visit("fail", t.Fail)
	}
}

func (t Thresholds) words() string {
	var parts []string
	t.each(func(key string, level Threshold) { parts = append(parts, key+" above "+level.text) })
	return strings.Join(parts, ", ")
}

func (t Thresholds) validateOrder(v *Validation) {
	alike := t.Warn.percent == t.Fail.percent && t.Warn.sigma == t.Fail.sigma
	if !t.Warn.IsZero() && !t.Fail.IsZero() && alike && t.Warn.value.Cmp(t.Fail.value) > 0 {
		v.complain("warn", "swap them", "warn (%s) is above fail (%s), so the rule could never warn", t.Warn, t.Fail)
	}
}
