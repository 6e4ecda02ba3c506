package partition

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// expression is one $[…] or ${…}: the scheduled time, moved by steps, printed by tokens.
type expression struct {
	source string
	tokens []token
	steps  []step
	fields fieldSet
	// dayOfMonth is the fixed day of yyyymm01 or yyyymmld, or 0. It is not in fields: it does not make the cycle daily.
	dayOfMonth int
}

const lastDay = 31

// token prints a field in so many digits, or else its literal text.
type token struct {
	field   field
	digits  int
	literal string
}

// step moves a time by n months or days of the calendar, or by n elapsed seconds.
type step struct {
	unit field
	n    int
}

func (s step) apply(t time.Time) time.Time {
	if s.unit == second {
		return t.Add(time.Duration(s.n) * time.Second)
	}
	return s.unit.cycle().Add(t, s.n)
}

func (e *expression) read(scheduled time.Time) reading {
	for _, s := range e.steps {
		scheduled = s.apply(scheduled)
	}
	r := reading{e.fields, partsOf(scheduled)}
	if e.dayOfMonth != 0 {
		r.fields = r.fields.with(day)
		r.parts[day] = min(e.dayOfMonth, daysIn(scheduled))
	}
	return r
}

// undo returns a scheduled time that the steps move to t, or near it where a month's end or a clock change intervenes.
func (e *expression) undo(t time.Time) time.Time {
	for _, s := range slices.Backward(e.steps) {
		t = step{s.unit, -s.n}.apply(t)
	}
	return t
}

// offset returns the sum of the steps in one unit.
func (e *expression) offset(unit field) (n int) {
	for _, s := range e.steps {
		if s.unit == unit {
			n += s.n
		}
	}
	return n
}

func (e *expression) format(r reading) string {
	var b strings.Builder
	for _, t := range e.tokens {
		if t.digits == 0 {
			b.WriteString(t.literal)
			continue
		}
		n := r.parts[t.field]
		if t.digits == 2 {
			n %= 100
		}
		fmt.Fprintf(&b, "%0*d", t.digits, n)
	}
	return b.String()
}
