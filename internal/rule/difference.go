package rule

// Difference judges a metric's change from its baseline, as an amount.
type Difference struct {
	Change
	Expect string `yaml:"expect" enum:"changed,unchanged" doc:"In place of thresholds."`
}

// Validate implements Kind.
func (k *Difference) Validate(v *Validation) {
	k.validate(v)
	switch given := !k.Warn.IsZero() || !k.Fail.IsZero(); {
	case k.Expect != "" && (given || k.Direction != ""):
		v.complain("expect", "keep one of them", "`expect` takes the place of thresholds and a direction")
	case k.Expect == "" && !given:
		v.complain("", "add `fail: 1000`, or `expect: unchanged`", "a difference rule needs a threshold")
	}
}

// Judge implements Kind.
func (k *Difference) Judge(t *Turn) { comparison{Change: k.Change, expect: k.Expect}.judge(t) }
