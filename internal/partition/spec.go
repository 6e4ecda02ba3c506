package partition

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Spec says which partition a scheduled time stands for: column=expression, with levels joined by slashes.
type Spec struct {
	source string
	levels []levelSpec
}

type levelSpec struct {
	column string
	value  Template
}

// Partition is a Spec at one scheduled time.
type Partition struct {
	Label string // ds=2027-01-02/hh=23
	// Start identifies and orders partitions: it is the start of the hour, day or month that the levels name together.
	// If no level names a time, it is the start of the scheduled day.
	Start  time.Time
	Levels []Level
}

// Level is one column's value in a partition.
type Level struct {
	Column, Text string
	// From and Until are the half-open span that Text covers. They are zero if it names none alone, as with hh=23.
	From, Until time.Time
}

const none = "none"

// ParseSpec reads a partition expression, or the word none.
func ParseSpec(s string) (Spec, error) {
	spec := Spec{source: strings.TrimSpace(s)}
	if strings.EqualFold(spec.source, none) {
		return Spec{source: none}, nil
	}
	if i := strings.IndexAny(s, "＝／＄［］｛｝【】"); i >= 0 {
		return Spec{}, fmt.Errorf("%.1q is a full-width character; type the plain one", s[i:])
	}
	for _, text := range splitLevels(spec.source) {
		level, err := parseLevel(text)
		if err != nil {
			return Spec{}, err
		}
		for _, column := range spec.Columns() {
			if column == level.column {
				return Spec{}, fmt.Errorf("the column %s is named twice", column)
			}
		}
		spec.levels = append(spec.levels, level)
	}
	switch fields := spec.fields(); {
	case fields == 0:
	case fields.finest() > hour:
		return Spec{}, errors.New("a partition is an hour, a day or a month, so it takes no minutes or seconds; " +
			"write them as 00, or filter with `where`")
	case fields.finest() == year:
		return Spec{}, errors.New("a partition is an hour, a day or a month; to check a whole year, filter with `where`")
	}
	return spec, nil
}

// splitLevels cuts at the slashes outside expressions.
func splitLevels(s string) (levels []string) {
	start := 0
	for i := 0; i < len(s); i++ {
		if length, _ := bracketed(s[i:]); length > 0 {
			i += length - 1
		} else if s[i] == '/' {
			levels, start = append(levels, s[start:i]), i+1
		}
	}
	return append(levels, s[start:])
}

func parseLevel(text string) (levelSpec, error) {
	column, value, _ := strings.Cut(text, "=")
	column, value = unquote(column), unquote(value)
	template, err := ParseTemplate(value)
	switch {
	case err != nil:
		return levelSpec{}, err
	case column == "" || value == "" || strings.Contains(column, "$["):
		return levelSpec{}, fmt.Errorf("%q is not column=value, as in ds=$[yyyy-mm-dd-1]", text)
	case strings.ContainsAny(column[len(column)-1:], "<>!"):
		return levelSpec{}, fmt.Errorf("%q compares; a partition is column=value, and other filters go in `where`", text)
	}
	for _, literal := range template.literals {
		if strings.Contains(literal, "=") {
			return levelSpec{}, fmt.Errorf("%q has a second =; join levels with /, as in dt=$[yyyymmdd]/hh=$[hh24]", text)
		}
		if strings.ContainsAny(literal, "$[]{}") || strings.Contains(strings.ToLower(literal), "yyyy") {
			if advice := foreignName(strings.TrimLeft(literal, "$")); advice != "" {
				return levelSpec{}, errors.New(advice)
			}
			return levelSpec{}, fmt.Errorf("%s is not a time expression; write one as $[yyyy-mm-dd-1] or ${yyyymmdd}", value)
		}
	}
	return levelSpec{column, template}, nil
}

// unquote drops the spaces and quotes that people bring along from SQL.
func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) >= 2 && s[0] == s[len(s)-1] && strings.Contains("'\"`", s[:1]) {
		return s[1 : len(s)-1]
	}
	return s
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Spec) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSpec(string(text))
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (s Spec) MarshalText() ([]byte, error) { return []byte(s.source), nil }

// String returns the expression as it was written.
func (s Spec) String() string { return s.source }

// IsZero reports whether nothing was written, not even none.
func (s Spec) IsZero() bool { return s.source == "" }

// None reports whether the word none was written, to ask for the whole table.
func (s Spec) None() bool { return s.source == none }

// Columns returns the levels' columns, in order.
func (s Spec) Columns() (columns []string) {
	for _, level := range s.levels {
		columns = append(columns, level.column)
	}
	return columns
}

// Cycle returns the cycle of the finest token, and false if no level varies.
func (s Spec) Cycle() (Cycle, bool) {
	if s.fields() == 0 {
		return "", false
	}
	return s.fields().finest().cycle(), true
}

func (s Spec) fields() (all fieldSet) {
	for _, level := range s.levels {
		all |= level.value.fields()
	}
	return all
}

func (s Spec) expressions() (all []*expression) {
	for _, level := range s.levels {
		all = append(all, level.value.expressions...)
	}
	return all
}

// At returns the partition for a scheduled time, in that time's own zone.
func (s Spec) At(scheduled time.Time) Partition {
	var (
		p                 Partition
		labels            []string
		varying, constant []reading
	)
	for _, spec := range s.levels {
		text, readings := spec.value.expand(scheduled)
		varying = append(varying, readings...)
		if !spec.value.Varies() {
			readings = readDate(text)
			constant = append(constant, readings...)
		}
		level := Level{Column: spec.column, Text: text}
		if len(readings) > 0 {
			r := combine(readings)
			if _, partial := r.fields.missing(); !partial {
				level.From, level.Until = r.fields.finest().span(r.parts.clock(), scheduled.Location())
			}
		}
		p.Levels, labels = append(p.Levels, level), append(labels, spec.column+"="+text)
	}
	p.Label = strings.Join(labels, "/")
	p.Start = s.start(append(varying, constant...), scheduled)
	return p
}

func (s Spec) start(readings []reading, scheduled time.Time) time.Time {
	if len(readings) == 0 {
		return Day.Truncate(scheduled)
	}
	r := combine(readings)
	unit := r.fields.finest()
	if cycle, varies := s.Cycle(); varies {
		unit = cycle.field()
	}
	if unit == month {
		r.parts[day] = 1 // or the 31st of another level would spill into the next month
	}
	from, _ := unit.span(r.parts.clock(), scheduled.Location())
	return from
}

// readDate returns the reading of a constant that is a month, a day or an hour, and none of any other.
func readDate(text string) []reading {
	for finest, layouts := range [...][]string{
		month: {"2006-01", "200601"},
		day:   {"2006-01-02", "20060102"},
		hour:  {"2006-01-02 15", "2006-01-02T15", "2006010215"},
	} {
		for _, layout := range layouts {
			if clock, err := time.Parse(layout, text); err == nil && len(text) == len(layout) {
				return []reading{{fieldSet(1<<(finest+1) - 1), partsOf(clock)}}
			}
		}
	}
	return nil
}

// Warnings describes the ways in which a valid expression is likely to name the wrong rows.
func (s Spec) Warnings() (warnings []string) {
	expressions := s.expressions()
	if len(expressions) == 0 {
		return nil
	}
	fields := s.fields()
	for _, level := range s.levels {
		for _, r := range readDate(level.value.source) {
			fields |= r.fields
		}
	}
	if missing, partial := fields.missing(); partial {
		warnings = append(warnings, fmt.Sprintf("%s has no %s, so it matches rows of every %[2]s", s, missing))
	}
	for _, coarse := range expressions {
		for _, fine := range expressions {
			if when := disagreement(coarse, fine); when != "" {
				return append(warnings, fmt.Sprintf("%s and %s have different offsets, so together they name the wrong %s",
					coarse.source, fine.source, when))
			}
		}
	}
	return warnings
}

// disagreement says when a coarse expression turns over at another moment than the finer one that continues it.
func disagreement(coarse, fine *expression) string {
	unit := coarse.fields.finest()
	if fine.fields.has(unit) || !fine.fields.has(unit+1) {
		return ""
	}
	seconds := coarse.offset(second) - fine.offset(second)
	days := coarse.offset(day) - fine.offset(day)
	switch {
	case unit == day && seconds%secondsPerDay != 0:
		return "day at midnight"
	case unit == month && seconds+days*secondsPerDay != 0:
		return "month at the turn of a month"
	case unit == year && (seconds+days*secondsPerDay != 0 || (coarse.offset(month)-fine.offset(month))%12 != 0):
		return "year at the turn of a year"
	}
	return ""
}
