package partition

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Template is text with time expressions in it: a filter, a query or a file path.
type Template struct {
	source      string
	literals    []string // the text around the expressions: one more than they
	expressions []*expression
}

// lookAhead is enough of an expression to tell whether it is one.
const lookAhead = 40

// ParseTemplate finds the time expressions in s. A $ that starts none, as in '$[0]', $1 or '\$[a-z]', stays text.
func ParseTemplate(s string) (Template, error) {
	t := Template{source: s}
	start := 0
	for i := 0; i < len(s); i++ {
		length, opens := bracketed(s[i:])
		if !opens || !looksLikeTime(s[i+2:min(i+lookAhead, len(s))]) {
			continue
		}
		if length == 0 {
			return Template{}, fmt.Errorf("the time expression that starts %.12s is not closed", s[i:])
		}
		e, err := parseExpression(s[i : i+length])
		if err != nil {
			return Template{}, err
		}
		t.literals, t.expressions = append(t.literals, s[start:i]), append(t.expressions, e)
		start = i + length
		i = start - 1
	}
	t.literals = append(t.literals, s[start:])
	return t, nil
}

// bracketed reports whether s opens with $[ or ${, and the length up to the closing bracket, or 0 if there is none.
func bracketed(s string) (length int, opens bool) {
	switch {
	case strings.HasPrefix(s, "$["):
		return strings.IndexByte(s, ']') + 1, true
	case strings.HasPrefix(s, "${"):
		return strings.IndexByte(s, '}') + 1, true
	}
	return 0, false
}

// looksLikeTime reports whether the text after a bracket was meant as a time expression, even a mistyped one.
func looksLikeTime(body string) bool {
	body = strings.ToLower(strings.TrimSpace(body))
	word := body
	if end := strings.IndexFunc(body, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }); end >= 0 {
		word = body[:end]
	}
	if strings.HasPrefix(word, "yy") || strings.HasPrefix(body, "add_month") || foreignName(body) != "" {
		return true
	}
	return len(word) >= 2 && strings.Trim(word, "ymdhisl") == "" &&
		(word[0] == word[1] || word == "mi" || word == "miss" || word == "ymd")
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Template) UnmarshalText(text []byte) (err error) {
	*t, err = ParseTemplate(string(text))
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (t Template) MarshalText() ([]byte, error) { return []byte(t.source), nil }

// String returns the text as it was written.
func (t Template) String() string { return t.source }

// IsZero reports whether there is no text.
func (t Template) IsZero() bool { return t.source == "" }

// Varies reports whether the text depends on the scheduled time.
func (t Template) Varies() bool { return len(t.expressions) > 0 }

// Cycle returns the cycle nearest to the finest token, and false if the text does not vary.
func (t Template) Cycle() (Cycle, bool) {
	if !t.Varies() {
		return "", false
	}
	return t.fields().finest().cycle(), true
}

// Expand returns the text for a scheduled time, in that time's own zone.
func (t Template) Expand(scheduled time.Time) string {
	text, _ := t.expand(scheduled)
	return text
}

func (t Template) expand(scheduled time.Time) (string, []reading) {
	if !t.Varies() {
		return t.source, nil
	}
	var b strings.Builder
	readings := make([]reading, len(t.expressions))
	for i, e := range t.expressions {
		readings[i] = e.read(scheduled)
		b.WriteString(t.literals[i])
		b.WriteString(e.format(readings[i]))
	}
	return b.String() + t.literals[len(t.expressions)], readings
}

func (t Template) fields() (all fieldSet) {
	for _, e := range t.expressions {
		all |= e.fields
	}
	return all
}
