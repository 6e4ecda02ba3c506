package partition

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	secondsPerDay = 24 * 60 * 60
	maxYears      = 100
	digits        = "0123456789"
)

// parseExpression reads a whole $[…] or ${…}.
func parseExpression(source string) (*expression, error) {
	e := &expression{source: source}
	if err := e.parse(strings.TrimSpace(source[2 : len(source)-1])); err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return e, nil
}

func (e *expression) business() bool { return e.source[1] == '{' }

func (e *expression) parse(body string) error {
	if advice := foreignName(body); advice != "" {
		return errors.New(advice)
	}
	if i := strings.IndexFunc(body, isFullWidth); i >= 0 {
		r, _ := utf8.DecodeRuneInString(body[i:])
		return fmt.Errorf("%q is a full-width character; type %q", r, r-'！'+'!')
	}
	if e.business() {
		e.steps = append(e.steps, step{day, -1})
	}
	name, call, isCall := strings.Cut(body, "(")
	if !isCall {
		return e.parseShiftedPattern(body)
	}
	arguments, after, closed := strings.Cut(call, ")")
	pattern, months, twoArguments := strings.Cut(arguments, ",")
	if !strings.EqualFold(strings.TrimSpace(name), "add_months") || !closed || !twoArguments {
		return errors.New("the only function is add_months, as in $[add_months(yyyymmdd,-1)]")
	}
	if err := e.parseShiftedPattern(strings.TrimSpace(pattern)); err != nil {
		return err
	}
	if months = strings.TrimSpace(months); strings.IndexAny(months, "+-") != 0 {
		months = "+" + months
	}
	if err := e.parseOffsets(months, month, false); err != nil {
		return err
	}
	return e.parseOffsets(after, day, true)
}

func (e *expression) parseShiftedPattern(text string) error {
	offsets, err := e.parsePattern(text)
	switch {
	case err != nil:
		return err
	case e.fields == 0:
		return errors.New("it prints no part of the time; the tokens are yyyy yy mm dd hh24 mi ss")
	case e.business():
		return e.parseOffsets(offsets, e.fields.finest(), false)
	default:
		return e.parseOffsets(offsets, day, true)
	}
}

// parsePattern reads tokens up to the first offset, and returns the rest.
func (e *expression) parsePattern(text string) (string, error) {
	for text != "" {
		if rest, ok := e.cutDayOfMonth(text); ok {
			text = rest
			continue
		}
		if startsOffset(text) {
			break
		}
		t, length, err := e.nextToken(text)
		if err != nil {
			return "", err
		}
		if t.digits > 0 {
			if e.fields.has(t.field) || t.field == day && e.dayOfMonth != 0 {
				return "", fmt.Errorf("it prints the %s twice; mm is the month and mi the minute", t.field)
			}
			e.fields = e.fields.with(t.field)
		}
		e.tokens, text = append(e.tokens, t), text[length:]
	}
	return text, nil
}

func (e *expression) nextToken(text string) (t token, length int, err error) {
	for _, known := range []struct {
		name   string
		field  field
		digits int
	}{
		{"yyyy", year, 4}, {"yy", year, 2}, {"mm", month, 2}, {"dd", day, 2},
		{"hh24", hour, 2}, {"mi", minute, 2}, {"ss", second, 2},
	} {
		if hasPrefixFold(text, known.name) {
			if strings.HasPrefix(text, "mm") && e.meansMinute(text[2:]) {
				known.field = minute
			}
			return token{field: known.field, digits: known.digits}, len(known.name), nil
		}
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.HasPrefix(text, "HH") && !strings.HasPrefix(text, "HH12"):
		return token{field: hour, digits: 2}, 2, nil
	case hasPrefixFold(text, "hh"):
		return t, 0, errors.New("hh is the 12-hour clock; write hh24")
	case strings.HasPrefix(text, "'T'"):
		return token{literal: "T"}, 3, nil
	case strings.ContainsRune("-/:._ TZ"+digits, r), r > unicode.MaxASCII && unicode.IsLetter(r):
		return token{literal: text[:size]}, size, nil
	}
	return t, 0, fmt.Errorf("cannot read %q; the tokens are yyyy yy mm dd hh24 mi ss, and other text goes outside the brackets", text)
}

// meansMinute reports whether an mm before rest is Java's minute, as in HH:mm or mm:ss.
func (e *expression) meansMinute(rest string) bool {
	for _, t := range slices.Backward(e.tokens) {
		if t.digits > 0 {
			return t.field == hour
		}
	}
	return strings.HasPrefix(strings.TrimPrefix(rest, ":"), "ss")
}

// cutDayOfMonth reads the 01 or ld after a year and a month, which is set off as the month is from the year.
func (e *expression) cutDayOfMonth(text string) (rest string, ok bool) {
	n := len(e.tokens)
	if n < 2 || e.fields.has(day) || e.tokens[n-1] != (token{field: month, digits: 2}) {
		return "", false
	}
	separator := e.tokens[n-2].literal
	rest, ok = strings.CutPrefix(text, separator)
	switch {
	case ok && strings.HasPrefix(rest, "01"):
		e.dayOfMonth = 1
	case ok && hasPrefixFold(rest, "ld"):
		e.dayOfMonth = lastDay
	default:
		return "", false
	}
	e.tokens = append(e.tokens, token{literal: separator}, token{field: day, digits: 2})
	return rest[2:], true
}

func startsOffset(text string) bool {
	text = strings.TrimLeft(text, " ")
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		rest = strings.TrimLeft(rest, " ")
		return rest == "" || strings.Contains(digits, rest[:1])
	}
	return strings.HasPrefix(text, "+")
}

// parseOffsets reads terms such as -7*2, +1/24 and -1m. A term without a letter counts unit.
func (e *expression) parseOffsets(text string, unit field, fractions bool) error {
	text = strings.TrimSpace(text)
	for text != "" {
		end := strings.IndexAny(text[1:], "+-") + 1
		if end == 0 {
			end = len(text)
		}
		s, err := parseOffset(text[:end], unit, fractions)
		if err != nil {
			return err
		}
		e.steps, text = append(e.steps, s), text[end:]
	}
	return nil
}

func parseOffset(term string, unit field, fractions bool) (step, error) {
	term = strings.TrimSpace(term)
	malformed := fmt.Errorf("%q is not an offset; write it as -1, -7*2, -1/24 or -1m", term)
	amount := big.NewRat(1, 1)
	product := term
	if suffix := strings.IndexByte("ymdhwYMDHW", term[len(term)-1]); suffix >= 0 {
		product = term[:len(term)-1]
		unit = [...]field{year, month, day, hour, day}[suffix%5]
		amount.SetInt64([...]int64{1, 1, 1, 1, 7}[suffix%5])
	}
	if strings.IndexAny(product, "+-") != 0 {
		return step{}, malformed
	}
	if product[0] == '-' {
		amount.Neg(amount)
	}
	for factors := range strings.SplitSeq(product[1:], "*") {
		for i, number := range strings.Split(factors, "/") {
			n, ok := parseDecimal(strings.TrimSpace(number))
			if !ok || i > 0 && n.Sign() == 0 {
				return step{}, malformed
			}
			if i > 0 {
				n.Inv(n)
			}
			amount.Mul(amount, n)
		}
	}
	perUnit := [...]int64{12, 1, 1, 3600, 60, 1}[unit]
	s := step{unit: [...]field{month, month, day, second, second, second}[unit]}
	// -24/24 is 24 elapsed hours, in step with -23/24 and -25/24.
	if unit == day && fractions && (strings.Contains(product, "/") || !amount.IsInt()) {
		s.unit, perUnit = second, secondsPerDay
	}
	amount.Mul(amount, big.NewRat(perUnit, 1))
	if !amount.IsInt() {
		return step{}, fmt.Errorf("%s is not a whole number of %ss", term, s.unit)
	}
	perYear := map[field]int64{month: 12, day: 366, second: 366 * secondsPerDay}[s.unit]
	if amount.Num().CmpAbs(big.NewInt(maxYears*perYear)) > 0 {
		return step{}, fmt.Errorf("%s is more than %d years", term, maxYears)
	}
	s.n = int(amount.Num().Int64())
	return s, nil
}

// parseDecimal reads digits with at most one point.
func parseDecimal(text string) (*big.Rat, bool) {
	if strings.Trim(text, digits+".") != "" {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

// foreignName says what to write in place of a scheduler's own variable or function, or returns "".
func foreignName(body string) string {
	name := strings.ToLower(body)
	if end := strings.IndexAny(name, "(+- ]}"); end >= 0 {
		name = name[:end]
	}
	var instead string
	switch name {
	case "bizdate", "system.biz.date", "bdp.system.bizdate", "last_day":
		instead = "$[yyyymmdd-1]"
	case "gmtdate", "system.biz.curdate", "this_day":
		instead = "$[yyyymmdd]"
	case "cyctime", "system.datetime", "bdp.system.cyctime":
		instead = "$[yyyymmddhh24miss]"
	case "bizmonth":
		instead = "${yyyymm}"
	case "month_first_day":
		instead = "$[yyyymm01-1m]"
	case "month_last_day":
		instead = "$[yyyymmld-1m]"
	case "week_first_day", "week_last_day", "year_week":
		instead = "$[yyyymmdd-7]"
	default:
		return ""
	}
	return fmt.Sprintf("%s belongs to a scheduler, and dqgate does not define it; write an expression such as %s", name, instead)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func isFullWidth(r rune) bool { return r >= '！' && r <= '～' }
