package suggest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
)

// level is a column that holds a time, or one part of it.
type level struct {
	measure.Column
	// tokens spell the value in a partition expression.
	tokens string
}

// layout is one way in which a table may be partitioned.
type layout struct {
	levels []level
	cycle  partition.Cycle
	// declared is set where the column's name or form says that it is meant as a partition.
	declared bool
}

// expression spells tokens for the cycle before the scheduled one.
func expression(tokens string, cycle partition.Cycle) string {
	switch cycle {
	case partition.Hour:
		return "$[" + tokens + "-1/24]"
	case partition.Month:
		if strings.HasPrefix(tokens, "yyyy") && len(strings.NewReplacer("-", "", "/", "").Replace(tokens)) > len("yyyymm") {
			return "$[" + tokens + "-1m]" // a fixed day of the month
		}
		return "$[add_months(" + tokens + ",-1)]"
	default:
		return "$[" + tokens + "-1]"
	}
}

func (l layout) String() string {
	parts := make([]string, len(l.levels))
	for i, level := range l.levels {
		parts[i] = level.Name + "=" + expression(level.tokens, l.cycle)
	}
	return strings.Join(parts, "/")
}

func goLayout(tokens string) string {
	return strings.NewReplacer("yyyy", "2006", "mm", "01", "dd", "02", "hh24", "15").Replace(tokens)
}

func tokenPattern(tokens string) string {
	return strings.NewReplacer("yyyy", `(19[7-9]|20[0-9])[0-9]`, "mm", `(0[1-9]|1[0-2])`, "dd", `(0[1-9]|[12][0-9]|3[01])`,
		"hh24", `([01][0-9]|2[0-3])`).Replace(tokens)
}

type spelling struct {
	tokens string
	cycle  partition.Cycle
}

var spellings = []spelling{
	{"yyyy-mm-dd", partition.Day}, {"yyyymmdd", partition.Day}, {"yyyy/mm/dd", partition.Day},
	{"yyyymmddhh24", partition.Hour}, {"yyyy-mm-dd hh24", partition.Hour}, {"yyyy-mm-dd-hh24", partition.Hour},
	{"yyyy-mm", partition.Month}, {"yyyymm", partition.Month},
}

// glanceRows is how many rows show what a column holds.
const glanceRows = 2000

// glance is the table's first rows.
type glance struct {
	read  reading
	slice measure.Slice
}

// all reports whether the condition holds for all but a stray row.
func (g glance) all(condition measure.Expr) bool {
	rows, good := g.read(g.slice, measure.Rows()).Count(), g.read(g.slice, measure.CountOf(condition)).Count()
	return rows > 0 && good*100 >= rows*99
}

func (g glance) spelt(c measure.Column, tokens string) bool {
	pattern := tokenPattern(tokens)
	if c.Type.Class == measure.Integer && len(strings.TrimSuffix(tokens, "24")) == 2 {
		pattern += "|[0-9]"
	}
	return g.all(measure.Matches(c.Expr(), pattern))
}

// layouts lists the ways in which the table may be partitioned, the likeliest first.
func (p *probe) layouts() (layouts []layout, err error) {
	columns := slices.DeleteFunc(slices.Clone(p.relation.Columns), func(c measure.Column) bool {
		spelt := c.Type.Class == measure.Text || c.Type.Class == measure.Integer
		return !c.Type.Dated() && !spelt || strings.ContainsAny(c.Name, "/=$\n") || namesID(c.Name) && !calendarWords.in(c.Name) || unsettledWords.in(c.Name)
	})
	slices.SortStableFunc(columns, func(a, b measure.Column) int { return cmp.Compare(unlikeliness(a), unlikeliness(b)) })
	if columns = columns[:min(len(columns), 40)]; len(columns) == 0 {
		return nil, nil
	}
	err = p.measure(func(read reading) {
		g := glance{read, firstRows(p.whole(), columns, glanceRows)}
		hour := g.part(columns, hourWords, "hh24")
		layouts = nil
		for _, c := range columns {
			for _, l := range g.layoutsOf(c) {
				if l.cycle == partition.Day && hour != nil && (l.declared || hour[0].Type.Class == measure.Text) {
					layouts = append(layouts, layout{slices.Concat(l.levels, hour), partition.Hour, false})
				}
				layouts = append(layouts, l)
			}
		}
		layouts = append(layouts, g.layoutsInParts(columns, hour)...)
	})
	return layouts, err
}

func unlikeliness(c measure.Column) int {
	switch {
	case declares(c.Name):
		return 0
	case c.Type.Class == measure.Date:
		return 1
	case calendarWords.in(c.Name) || hourWords.in(c.Name):
		return 2
	case c.Type.Dated():
		return 3
	default:
		return 4
	}
}

func declares(name string) bool {
	return partitionWords.is(name) || vocabulary("partition biz snapshot").in(name) || vocabulary("date day month").is(name)
}

func (g glance) layoutsOf(c measure.Column) (layouts []layout) {
	add := func(tokens string, cycle partition.Cycle) {
		layouts = append(layouts, layout{[]level{{c, tokens}}, cycle, declares(c.Name)})
	}
	if !c.Type.Dated() {
		for _, s := range spellings {
			// Six digits are too often something else.
			if g.spelt(c, s.tokens) && (s.tokens != "yyyymm" || unlikeliness(c) <= 2) {
				add(s.tokens, s.cycle)
			}
		}
		return layouts
	}
	if c.Type.Class != measure.Date {
		hours := measure.Arithmetic(measure.AsFloat(c.Expr()), "/", measure.FloatLiteral(3600))
		if g.all(measure.Compare(hours, "=", measure.Call("floor", hours))) {
			layouts = append(layouts, layout{[]level{{c, "yyyy-mm-dd hh24"}}, partition.Hour, false})
		}
	}
	if g.all(measure.NotNull(c.Expr())) {
		add("yyyy-mm-dd", partition.Day)
	}
	return layouts
}

// part finds the column that holds one part of a time.
func (g glance) part(columns []measure.Column, words vocabulary, tokens string) []level {
	for _, c := range columns {
		if !c.Type.Dated() && words.is(c.Name) && g.spelt(c, tokens) {
			return []level{{c, tokens}}
		}
	}
	return nil
}

// layoutsInParts finds year=/month=/day=, as folders of files often have it.
func (g glance) layoutsInParts(columns []measure.Column, hour []level) (layouts []layout) {
	year, month, day := g.part(columns, yearWords, "yyyy"), g.part(columns, monthWords, "mm"), g.part(columns, dayWords, "dd")
	switch {
	case year == nil || month == nil:
		return nil
	case day == nil:
		return []layout{{slices.Concat(year, month), partition.Month, true}}
	case hour != nil:
		layouts = []layout{{slices.Concat(year, month, day, hour), partition.Hour, false}}
	}
	return append(layouts, layout{slices.Concat(year, month, day), partition.Day, true})
}

// monthly is the layout for a day column that holds one day of each month.
func (l layout) monthly(day time.Time) layout {
	only := l.levels[0]
	switch {
	case only.Type.Dated():
		only.tokens = "yyyy-mm"
	case day.AddDate(0, 0, 1).Day() == 1:
		only.tokens = strings.Replace(only.tokens, "dd", "ld", 1)
	default:
		only.tokens = strings.Replace(only.tokens, "dd", day.Format("02"), 1)
	}
	return layout{[]level{only}, partition.Month, true}
}
