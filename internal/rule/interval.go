package rule

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
	"dqgate/internal/unit"
)

// Interval is the values that a rule accepts: "[0, 1e6)", ">= 0", "= 24" or "!= 0", of numbers, dates or
// times, with an optional unit after it.
type Interval struct {
	text   string
	bounds []bound
	unit   *unit.Unit
}

// bound is a comparison that an accepted value satisfies.
type bound struct {
	operator, text string
	value          measure.Number
}

const intervalForms = `write an interval such as "[0, 100)", or a comparison such as ">= 0"`

var mathSigns = []string{"≥", ">=", "≤", "<=", "≠", "<>", "!=", "<>", "==", "=", "−", "-", "∞", "inf", "，", ",", "（", "(", "）", ")",
	"【", "[", "】", "]", "［", "[", "］", "]", "＞", ">", "＜", "<", "＝", "=", "％", "%"}

func plainSigns(text string) string {
	return strings.TrimSpace(strings.NewReplacer(mathSigns...).Replace(text))
}

// UnmarshalText parses the interval.
func (iv *Interval) UnmarshalText(raw []byte) error {
	text := plainSigns(string(raw))
	*iv = Interval{text: text}
	var suffix string
	var err error
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "(") {
		suffix, err = iv.parseEnds(text)
	} else {
		suffix, err = iv.parseComparison(text)
	}
	if err != nil {
		return err
	}
	if suffix = strings.TrimSpace(suffix); suffix != "" {
		parsed, err := unit.Parse(suffix)
		if err != nil {
			return fmt.Errorf("after the limits: %w", err)
		}
		iv.unit = &parsed
	}
	return nil
}

func (iv *Interval) parseEnds(text string) (suffix string, err error) {
	end := strings.IndexAny(text, "])")
	if end < 0 {
		return "", errors.New("the interval is not closed: " + intervalForms)
	}
	ends := strings.Split(text[1:end], ",")
	if len(ends) != 2 {
		return "", errors.New("an interval has two ends, and no thousands separators: " + intervalForms)
	}
	operators := map[byte]string{'[': ">=", '(': ">", ']': "<=", ')': "<"}
	if err := errors.Join(iv.add(operators[text[0]], ends[0]), iv.add(operators[text[end]], ends[1])); err != nil {
		return "", err
	}
	low, high := iv.bounds[0], iv.bounds[1]
	if (low.value.IsNull() && high.value.Finite()) || (low.value.Finite() && high.value.IsNull()) {
		return "", errors.New("one end of the interval is a number and the other a time")
	}
	if a, b := low.order(), high.order(); a.Cmp(b) > 0 || (a.Cmp(b) == 0 && low.operator+high.operator != ">=<=") {
		return "", fmt.Errorf("no value lies in %s", text[:end+1])
	}
	return text[end+1:], nil
}

func (iv *Interval) parseComparison(text string) (suffix string, err error) {
	operator := "="
	for _, known := range []string{">=", "<=", "<>", ">", "<", "="} {
		if rest, found := strings.CutPrefix(text, known); found {
			operator, text = known, strings.TrimSpace(rest)
			break
		}
	}
	if err = iv.add(operator, text); err == nil {
		return "", nil
	}
	for end := min(len(text)-1, 64); end > 0; end-- {
		if _, notNumber := measure.ParseNumber(text[:end]); notNumber == nil && !strings.ContainsAny(text[end:end+1], ",-:.") {
			return text[end:], iv.add(operator, text[:end])
		}
	}
	return "", err
}

func (iv *Interval) add(operator, text string) error {
	b := bound{operator: operator, text: strings.Trim(text, ` '"`)}
	if b.text == "" {
		return errors.New("a limit is missing: " + intervalForms)
	}
	var err error
	if b.value, _, err = parseAmount(b.text); err != nil || b.value.IsNaN() {
		if b.value = (measure.Number{}); b.order().IsNull() {
			return fmt.Errorf("%q is not a number, date or time: %s", b.text, intervalForms)
		}
	}
	iv.bounds = append(iv.bounds, b)
	return nil
}

// parseAmount reads a number, or a percentage as a fraction.
func parseAmount(text string) (n measure.Number, percent bool, err error) {
	digits, percent := strings.CutSuffix(text, "%")
	if n, err = measure.ParseNumber(strings.TrimSpace(digits)); percent {
		n = n.Div(measure.Int(100))
	}
	return n, percent, err
}

// order places the bound among others of its sort.
func (b bound) order() measure.Number {
	if !b.value.IsNull() {
		return b.value
	}
	for _, class := range []measure.Class{measure.Instant, measure.Time} {
		if n, err := parseValue(b.text, measure.Type{Class: class}, time.UTC); err == nil {
			return n
		}
	}
	return measure.Number{}
}

// parseValue reads typed text as a value of an ordered type.
func parseValue(text string, typ measure.Type, zone *time.Location) (measure.Number, error) {
	if typ.Numeric() || typ.Class == "" {
		n, _, err := parseAmount(text)
		return n, err
	}
	if typ.Class == measure.Time {
		text = "2000-01-01 " + text
	}
	at, err := partition.ParseTime(text, zone)
	if err != nil {
		return measure.Number{}, fmt.Errorf("%q is not a %s", strings.TrimPrefix(text, "2000-01-01 "), typ.Class)
	}
	return typ.Seconds(at.In(zone)), nil
}

// IsZero reports whether no interval was given.
func (iv Interval) IsZero() bool { return len(iv.bounds) == 0 }

func (iv Interval) String() string { return iv.text }

// limits are an interval's bounds as values of one type.
type limits []bound

// in converts the bounds to the type, and multiplies them by a unit's factor.
func (iv Interval) in(typ measure.Type, zone *time.Location, factor measure.Number) (limits, error) {
	converted := make(limits, len(iv.bounds))
	for i, b := range iv.bounds {
		if b.value.IsNull() || b.value.Finite() {
			value, err := parseValue(b.text, typ, zone)
			if err != nil {
				return nil, fmt.Errorf("the limit %w", err)
			}
			b.value = value.Mul(factor)
		}
		converted[i] = b
	}
	return converted, nil
}

var opposites = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "<>", "<>": "="}

// satisfied reports whether a value that compares so with the bound meets it.
func (b bound) satisfied(order int) bool {
	return strings.Contains(b.operator, [...]string{"<", "=", ">"}[order+1])
}

// violated holds for the rows that do not meet the bound. What it makes of NaN depends on the engine.
func (b bound) violated(e measure.Expr) measure.Expr {
	if b.value.Finite() {
		return measure.CompareTo(e, opposites[b.operator], b.value)
	}
	atInfinity := measure.Never()
	if e.Type.NaN {
		side := [...]string{"<", "", ">"}[b.value.Sign()+1]
		atInfinity = measure.And(measure.Not(measure.IsFinite(e)), measure.CompareTo(e, side, measure.Int(0)))
	}
	switch finiteMeets, infinityMeets := b.satisfied(-b.value.Sign()), b.satisfied(0); {
	case finiteMeets && infinityMeets:
		return measure.Never()
	case finiteMeets:
		return atInfinity
	case infinityMeets:
		return measure.And(measure.NotNull(e), measure.Not(atInfinity))
	default:
		return measure.NotNull(e)
	}
}

// outside holds for the rows whose value is not accepted, as NaN never is.
func (l limits) outside(e measure.Expr) measure.Expr {
	var parts []measure.Expr
	for _, b := range l {
		parts = append(parts, b.violated(e))
	}
	if e.Type.NaN {
		parts = append(parts, measure.IsNaN(e))
	}
	return measure.Or(parts...)
}

func (l limits) contain(n measure.Number) bool {
	for _, b := range l {
		if !n.Defined() || !b.satisfied(n.Compare(b.value)) {
			return false
		}
	}
	return true
}

func (l limits) band() *result.Band {
	var band result.Band
	for _, b := range l {
		if !b.satisfied(-1) {
			band.Low = b.value.Pointer()
		}
		if !b.satisfied(1) {
			band.High = b.value.Pointer()
		}
	}
	return &band
}
