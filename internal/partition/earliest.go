package partition

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Earliest returns the earliest scheduled time that gives a partition. Dates in label may be punctuated in any way,
// so ds=20270102 finds ds=2027-01-02. Constant levels, and the columns' names, may be left out.
func (s Spec) Earliest(label string, zone *time.Location) (time.Time, error) {
	if s.fields() == 0 {
		return time.Time{}, fmt.Errorf("no scheduled time follows from %s: the table's partition does not vary with time", label)
	}
	example := time.Date(2027, 1, 3, 2, 0, 0, 0, zone)
	readings, ok := s.readLabel(label)
	if !ok {
		return time.Time{}, fmt.Errorf("%s is not a partition of %s, as %s is", label, s, s.At(example).Label)
	}
	named := combine(readings)
	if missing, partial := named.fields.missing(); partial {
		return time.Time{}, fmt.Errorf("%s has no %s, so no scheduled time follows from it; use --at", label, missing)
	}

	// An expression's value changes only a whole number of hours from the moment at which it enters the partition.
	var earliest time.Time
	start := s.start(readings, example)
	for _, e := range s.expressions() {
		reach := 26
		if e.offset(month) != 0 {
			reach += 3 * 24 // months differ by up to three days
		}
		guess := e.undo(start)
		for hours := -reach; hours <= reach; hours++ {
			t := Hour.Add(guess, hours)
			if !earliest.IsZero() && !t.Before(earliest) {
				break
			}
			if s.gives(t, readings) {
				earliest = t
			}
		}
	}
	if earliest.IsZero() {
		return earliest, fmt.Errorf("no scheduled time in %s gives %s from %s", zone, label, s)
	}
	return earliest, nil
}

// gives reports whether each expression prints, at a scheduled time, what was read for it.
func (s Spec) gives(scheduled time.Time, readings []reading) bool {
	for i, e := range s.expressions() {
		if e.format(e.read(scheduled)) != e.format(readings[i]) {
			return false
		}
	}
	return true
}

// readLabel returns one reading for each expression, followed by those of the constant dates.
func (s Spec) readLabel(label string) (readings []reading, ok bool) {
	var constant []reading
	rest := strings.TrimSpace(label)
	for _, level := range s.levels {
		rest = strings.TrimPrefix(rest, "/")
		named := hasPrefixFold(rest, level.column+"=")
		if named {
			rest = rest[len(level.column)+1:]
		}
		if value := level.value.source; !level.value.Varies() {
			constant = append(constant, readDate(value)...)
			if rest, ok = strings.CutPrefix(rest, value); named && (!ok || rest != "" && rest[0] != '/') {
				return nil, false
			}
			continue
		}
		for i, literal := range level.value.literals {
			if rest, ok = skipLiteral(rest, literal); !ok {
				return nil, false
			}
			if i < len(level.value.expressions) {
				var r reading
				if r, rest, ok = level.value.expressions[i].scan(rest); !ok {
					return nil, false
				}
				readings = append(readings, r)
			}
		}
	}
	return append(readings, constant...), rest == ""
}

// scan is the inverse of format.
func (e *expression) scan(text string) (r reading, rest string, ok bool) {
	r.parts = parts{month: 1, day: 1}
	for _, t := range e.tokens {
		if t.digits == 0 {
			if text, ok = skipLiteral(text, t.literal); !ok {
				return r, "", false
			}
			continue
		}
		text = strings.TrimLeftFunc(text, isPunctuation)
		length := min(t.digits, len(text)-len(strings.TrimLeft(text, digits)))
		n, err := strconv.Atoi(text[:length])
		if err != nil || t.field == year && length < t.digits {
			return r, "", false
		}
		if t.field == year && t.digits == 2 {
			n += 2000
		}
		r.fields, r.parts[t.field], text = r.fields.with(t.field), n, text[length:]
	}
	return r, text, true
}

// skipLiteral passes over literal at the start of text. Only its letters and digits have to be there.
func skipLiteral(text, literal string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(text, literal); ok {
		return rest, true
	}
	for _, word := range strings.FieldsFunc(literal, isPunctuation) {
		if text, ok = strings.CutPrefix(strings.TrimLeftFunc(text, isPunctuation), word); !ok {
			return "", false
		}
	}
	return text, true
}

func isPunctuation(r rune) bool { return r == 'T' || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
