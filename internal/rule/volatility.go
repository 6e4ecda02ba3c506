package rule

// Volatility judges a metric's change from its baseline, as a fraction of the baseline.
type Volatility struct {
	Change
}

// Validate implements Kind.
func (k *Volatility) Validate(v *Validation) {
	k.validate(v)
	if k.Warn.IsZero() && k.Fail.IsZero() {
		v.complain("", "add `warn: 5%` and `fail: 10%`", "a volatility rule needs a threshold")
	}
	k.Thresholds.each(func(key string, level Threshold) {
		if !level.percent && !level.sigma && level.value.Sign() != 0 {
			v.complain(key, "write it as 10% or 3sigma; for an amount, use `kind: difference`", "%s is not a percentage", level)
		}
	})
}

// Judge implements Kind.
func (k *Volatility) Judge(t *Turn) { comparison{Change: k.Change, relative: true}.judge(t) }
