package rule

import (
	"regexp/syntax"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Pattern fails the rows whose whole value does not match a regular expression or a named format.
type Pattern struct {
	Regex  string `yaml:"regex" doc:"An RE2 pattern that the whole value must match."`
	Format string `yaml:"format" enum:"email,uuid,date,url,ipv4,cn_mobile,cn_id" doc:"A named pattern."`
	RowLimits
}

const (
	octet    = `(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])`
	leapYear = `([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)`
)

// calendarDate matches the days that exist, with the separator between year, month and day.
func calendarDate(separator string) string {
	return `([0-9]{4}` + separator + `((0[1-9]|1[0-2])` + separator + `(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])` + separator +
		`(29|30)|(0[13578]|1[02])` + separator + `31)|` + leapYear + separator + `02` + separator + `29)`
}

// FormatPattern is the pattern that a named format stands for.
func FormatPattern(format string) string {
	return map[string]string{
		"email":     `[^@\s]+@[^@\s.]+(\.[^@\s.]+)+`,
		"uuid":      `[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}`,
		"date":      calendarDate("-"),
		"url":       `[a-zA-Z][a-zA-Z0-9+.-]*://[^\s/?#]+([/?#]\S*)?`,
		"ipv4":      octet + `(\.` + octet + `){3}`,
		"cn_mobile": `1[3-9][0-9]{9}`,
		"cn_id":     `[1-9][0-9]{5}` + calendarDate("") + `[0-9]{3}[0-9Xx]`,
	}[format]
}

// Validate implements Kind.
func (k *Pattern) Validate(v *Validation) {
	v.needColumns()
	k.validate(v)
	if (k.Regex == "") == (k.Format == "") {
		v.complain("format", "write `regex: '[A-Z]{3}'` or `format: email`", "a pattern rule needs either `regex` or `format`")
	}
	if _, err := syntax.Parse(k.Regex, syntax.Perl); err != nil {
		v.complain("regex", "patterns are RE2, which has no look-around or back-references", "%v", err)
	}
}

// Judge implements Kind.
func (k *Pattern) Judge(t *Turn) {
	pattern, fault := k.Regex, [2]string{"does not match " + k.Regex, "do not match " + k.Regex}
	if k.Format != "" {
		pattern, fault = FormatPattern(k.Format), are("not a valid "+k.Format)
	}
	t.eachColumn(func(c *Check, column measure.Column) (result.Result, error) {
		if err := needText(column); err != nil {
			return result.Result{}, err
		}
		return k.run(c, rowTest{
			checked: measure.NotNull(column.Expr()), failing: measure.Not(measure.Matches(column.Expr(), pattern)),
			fault: fault, dimension: result.Validity,
		})
	})
}
