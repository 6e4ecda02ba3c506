package duckdb

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqgate/internal/measure"
)

// reading is one way to take a column's text as a type.
type reading struct {
	native string
	// pattern is matched by the whole of every cell. A cast alone would round 1.5 to an integer, and take 007 as 7.
	pattern string
	// point and group are a number's separators, where it is not written plainly.
	point, group string
	// formats are those of strptime, for a time that is not written as ISO 8601 has it.
	formats []string
	// option is how a user asks for this reading.
	option string
}

// plain reports whether DuckDB's reader takes the cells as they are.
func (r reading) plain() bool {
	return r.point == "" && r.formats == nil && r.native != "BOOLEAN" && r.native != "HUGEINT" && r.native != "TIMESTAMPTZ"
}

// rivals reports whether the two give different values for cells that fit both.
func (r reading) rivals(other reading) bool {
	return r.option != "" && other.option != "" && r.option != other.option
}

// suits reports whether the reading can give a value of the type that a user named.
func (r reading) suits(wanted measure.Type) bool {
	own := typeOf(r.native)
	return own.Numeric() && wanted.Numeric() || own.Dated() && wanted.Dated()
}

func (r reading) value(cell measure.Expr) measure.Expr {
	return measure.Node("try_cast", r.native, measure.Type{}, r.respelt(cell))
}

// respelt is the cell in a form that a cast reads.
func (r reading) respelt(cell measure.Expr) measure.Expr {
	switch {
	case r.formats != nil:
		cell = measure.Call("try_strptime", measure.Call("trim", cell), measure.Node("values", "", measure.Type{}, texts(r.formats)...))
	case r.point != "":
		cell = measure.Call("replace", measure.Call("replace", cell, text(r.group), text("")), text(r.point), text("."))
	case r.native == "BOOLEAN":
		cell = measure.Call("trim", cell)
	}
	return cell
}

func (r reading) fits(cell measure.Expr) measure.Expr {
	matches := measure.Matches(cell, " *(?:"+r.pattern+") *")
	if typ := typeOf(r.native); typ.Numeric() || typ.Class == measure.Boolean {
		return matches
	}
	return measure.Case(matches, measure.NotNull(r.value(cell)), measure.Never())
}

func (r reading) convert(name string) measure.Expr {
	return measure.Node("conversion", name, measure.Type{}, r.value(column(name)))
}

// convertTo fails on a value that is too large for the type, where convert would give NULL.
func (r reading) convertTo(name, native string) measure.Expr {
	return measure.Node("conversion", name, measure.Type{}, measure.Node("cast_to", native, measure.Type{}, r.respelt(column(name))))
}

// converted is the rows that pass the filter, with some columns replaced.
func converted(rows measure.Expr, conversions []measure.Expr, filter measure.Expr) measure.Expr {
	if len(conversions) == 0 && filter.IsZero() {
		return rows
	}
	return measure.Node("converted", "", measure.Type{}, rows, measure.List(conversions...), filter)
}

// csvReadings lists readings in order of preference.
func csvReadings(given options, delimiter string) []reading {
	usual := slices.Concat([]reading{{native: "BOOLEAN", pattern: `(?i:true|false)`}},
		numberReadings(given.first("decimal_separator"), given.first("thousands"), delimiter), isoReadings())
	date, timestamp := given.first("dateformat"), given.first("timestampformat")
	if date != "" {
		// A format such as %Y%m%d must come before the numbers that it looks like.
		return slices.Concat(localDateReadings(date, timestamp), usual)
	}
	return slices.Concat(usual, localDateReadings(date, timestamp))
}

// whole has no leading zero and no plus sign, which mark a code or a telephone number.
const whole = `(?:0|[1-9]\d{0,17})`

func numberReadings(point, group, delimiter string) []reading {
	readings := []reading{{native: "BIGINT", pattern: `-?` + whole}, {native: "HUGEINT", pattern: `-?(?:0|[1-9]\d{0,37})`}}
	if point == "" && group == "." {
		point = ","
	} else if point == "" && (group == "," || strings.HasPrefix(delimiter, ",")) {
		point = "."
	}
	for _, style := range [][2]string{{".", ","}, {",", "."}} {
		if point != "" && point != style[0] {
			continue
		}
		if group != "" {
			style[1] = group
		}
		option, mark := fmt.Sprintf("decimal_separator: %q", style[0]), regexp.QuoteMeta(style[0])
		grouped := `(?:` + whole + `|[1-9]\d{0,2}(?:` + regexp.QuoteMeta(style[1]) + `\d{3}){1,5})`
		fraction := func(digits string) string {
			return `-?(?:` + digits + `(?:` + mark + `\d*)?|` + mark + `\d+)(?:[eE][+-]?\d{1,3})?|(?i:nan|-?inf(?:inity)?)`
		}
		if style[0] == "." {
			plain := reading{native: "DOUBLE", pattern: fraction(whole)}
			// Only where semicolons stand in for commas is 1.234 likely to be a thousand and more.
			if delimiter == ";" {
				plain.option = option
			}
			readings = append(readings, plain)
		}
		readings = append(readings,
			reading{native: "BIGINT", pattern: `-?` + grouped, point: style[0], group: style[1], option: option},
			reading{native: "DOUBLE", pattern: fraction(grouped), point: style[0], group: style[1], option: option})
	}
	return readings
}

const (
	isoDate  = `\d{4}-\d\d-\d\d`
	isoClock = `\d\d?:\d\d(?::\d\d(?:\.\d+)?)?`
)

func isoReadings() []reading {
	return []reading{
		{native: "DATE", pattern: isoDate},
		{native: "TIMESTAMP", pattern: isoDate + `(?:[ T]` + isoClock + `)?`},
		{native: "TIMESTAMPTZ", pattern: isoDate + `[ T]` + isoClock + `(?:Z| UTC|[+-]\d\d(?::?\d\d)?)`},
		{native: "TIME", pattern: `\d\d:\d\d:\d\d(?:\.\d+)?`},
	}
}

// localDateReadings are the user's formats, or else those of spreadsheets that spell out the year.
func localDateReadings(date, timestamp string) (readings []reading) {
	dates := []string{"%Y/%m/%d", "%Y-%m-%d", "%Y年%m月%d日", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y"}
	pattern := `.*\d{4}.*`
	if date != "" {
		dates, pattern = []string{date}, `.*`
	}
	if timestamp != "" {
		native := "TIMESTAMP"
		if strings.Contains(strings.ToLower(timestamp), "%z") {
			native = "TIMESTAMPTZ"
		}
		readings = append(readings, reading{native: native, pattern: `.*`, formats: []string{timestamp}})
	}
	for _, native := range []string{"DATE", "TIMESTAMP"} {
		for _, day := range dates {
			r := reading{native: native, pattern: pattern, formats: []string{day}, option: fmt.Sprintf("dateformat: %q", day)}
			for _, clock := range []string{" %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M:%S %p", " %I:%M %p"} {
				if native == "TIMESTAMP" {
					r.formats = append(r.formats, day+clock)
				}
			}
			readings = append(readings, r)
		}
	}
	return readings
}

// meaning is that of a marker in a column of text.
type meaning int

const (
	isNull meaning = iota
	isDoubtful
	isValue
)

// marker is a word that writers put where a value is missing.
type marker struct {
	text      string
	amongText meaning
}

func markers() []marker {
	return []marker{
		{"NULL", isNull}, {`\N`, isNull}, {"#N/A", isNull}, {"<NA>", isNull},
		{"NA", isDoubtful}, {"N/A", isDoubtful}, {"n/a", isDoubtful}, {"null", isDoubtful},
		{"None", isValue}, {"-", isValue},
	}
}
