package suggest

import (
	"slices"

	"dqgate/internal/measure"
	"dqgate/internal/rule"
)

const (
	// mostColumns is how many columns are profiled. The rest get only a rule on NULLs.
	mostColumns = 100
	// sampleRows is the size of each of the samples that show a column's variety and form.
	sampleRows = 20_000
	// wholeRows bounds the profile of a table without partitions.
	wholeRows = 1_000_000
	// mostValues is the size of the largest value set.
	mostValues = 25
)

// column is what is known of one column.
type column struct {
	measure.Column
	// The samples' values, different values and share of different ones, each where it is greatest.
	present, distinct int64
	variety           float64
	// form is the named format or the shape that its text has, or nil.
	form              *form
	shortest, longest int64

	// The least and greatest value of each partition that has any.
	lows, highs []float64
	periods     []period
	// counts holds each partition's values, where there are few.
	counts []measure.Groups
}

// form is a named format, or else a class of characters or a pattern.
type form struct{ format, class, pattern string }

// forms are in order from the narrowest.
var forms = []form{
	{format: "email"}, {format: "uuid"}, {format: "date"}, {format: "url"}, {format: "ipv4"}, {format: "cn_id"}, {format: "cn_mobile"},
	{class: "[0-9]"}, {class: "[A-Z]"}, {class: "[a-z]"}, {pattern: "[A-Z]+-[0-9]+"}, {class: "[A-Z0-9]"}, {class: "[0-9a-f]"},
	{class: "[A-Z0-9_-]"}, {class: "[a-z0-9_.-]"},
}

func (f form) regex() string {
	if f.class != "" {
		return f.class + "+"
	}
	return f.pattern + rule.FormatPattern(f.format)
}

// profile is what is known of a table.
type profile struct {
	*calendar
	// recent are the partitions that are replayed, and profiled those of them that have rows.
	recent, profiled []period
	// samples are the first rows of a few partitions, far apart so that one incident is not in all.
	samples []measure.Slice
	// pooled is the first rows of the newest partitions together.
	pooled  measure.Slice
	columns []*column
	// rest are the columns beyond mostColumns, and those of types that have no profile.
	rest []measure.Column
	keys [][]*column
	// ordered holds the pairs of times of which the first is never after the second.
	ordered [][2]*column
}

func (p *probe) profile(c *calendar) (*profile, error) {
	f := &profile{calendar: c, recent: c.window(min(len(p.relation.Columns), mostColumns))}
	f.profiled = (&calendar{periods: f.recent}).filled()
	var read []measure.Column
	for _, col := range p.relation.Columns {
		switch partitions := slices.Contains(c.table.Partition.Columns(), col.Name); {
		case partitions && col.Type.Class != measure.Timestamp && col.Type.Class != measure.Instant:
		case len(f.columns) == mostColumns || col.Type.Class == measure.Other:
			f.rest = append(f.rest, col)
		default:
			f.columns, read = append(f.columns, &column{Column: col}), append(read, col)
		}
	}
	if len(read) == 0 {
		return f, nil
	}
	n := len(f.profiled)
	for _, i := range slices.Compact([]int{n / 6, n / 2, n - 1 - n/6}) {
		f.samples = append(f.samples, firstRows(f.profiled[i].slice, read, sampleRows))
	}
	pooled := p.whole()
	if c.table.HasPast() {
		var filters []measure.Expr
		for _, period := range f.profiled[max(0, n-28):] {
			filters = append(filters, period.slice.Filter())
		}
		pooled.Where = measure.Or(filters...)
	}
	f.pooled = firstRows(pooled, read, sampleRows)
	if whole := &f.profiled[0]; !c.table.HasPast() && whole.rows > wholeRows {
		whole.slice = firstRows(whole.slice, read, wholeRows)
	}
	for _, step := range []func(reading){f.readSamples, f.readPartitions, f.findOrder} {
		if err := p.measure(step); err != nil {
			return nil, err
		}
	}
	return f, p.findKeys(f)
}

func (f *profile) readSamples(read reading) {
	for _, c := range f.columns {
		*c = column{Column: c.Column}
		x, votes := c.Expr(), make([]int, len(forms))
		var shortest, longest []float64
		for _, s := range f.samples {
			present, distinct := read(s, measure.CountOf(measure.NotNull(x))).Count(), read(s, measure.Of(measure.Distinct, x)).Count()
			c.present, c.distinct = max(c.present, present), max(c.distinct, distinct)
			c.variety = max(c.variety, float64(distinct)/float64(max(present, 1)))
			if c.Type.Class != measure.Text {
				continue
			}
			shortest = append(shortest, float64(read(s, measure.Of(measure.Min, measure.Length(x))).Count()))
			longest = append(longest, float64(read(s, measure.Of(measure.Max, measure.Length(x))).Count()))
			for i, form := range forms {
				// A named format is evident despite a few bad values; a shape is only a guess.
				matching := read(s, measure.CountOf(measure.Matches(x, form.regex()))).Count()
				if present > 0 && (matching == present || form.format != "" && matching*100 >= present*95) {
					votes[i]++
				}
			}
		}
		c.shortest, c.longest = int64(median(shortest)), int64(median(longest))
		if i := slices.IndexFunc(votes, func(n int) bool { return 2*n > len(f.samples) }); i >= 0 {
			c.form = &forms[i]
		}
	}
}

func (f *profile) readPartitions(read reading) {
	for _, c := range f.columns {
		c.lows, c.highs, c.periods, c.counts = nil, nil, nil, nil
		x := c.Expr()
		for _, p := range f.profiled {
			if c.mayHaveValueSet() {
				c.counts = append(c.counts, read(p.slice, measure.Measure{Kind: measure.Frequencies, Of: []measure.Expr{x}, Limit: 2 * mostValues}).Groups)
			}
			if !c.Type.Numeric() && !c.Type.Dated() {
				continue
			}
			least, greatest := measure.Of(measure.Min, x), measure.Of(measure.Max, x)
			if c.Type.NaN {
				least.Where, greatest.Where = measure.IsFinite(x), measure.IsFinite(x)
			}
			if low, high := read(p.slice, least).Number(), read(p.slice, greatest).Number(); low.Finite() && high.Finite() {
				c.lows, c.highs, c.periods = append(c.lows, low.Float64()), append(c.highs, high.Float64()), append(c.periods, p)
			}
		}
	}
}

// findOrder finds the times that follow one another in a row, such as created_at and shipped_at.
func (f *profile) findOrder(read reading) {
	times := slices.DeleteFunc(slices.Clone(f.columns), func(c *column) bool { return !c.Type.Dated() || !simpleName().MatchString(c.Name) })
	times, f.ordered = times[:min(len(times), 5)], nil
	for _, a := range times {
		for _, b := range times {
			if a == b || a.Type.Class != b.Type.Class {
				continue
			}
			var votes int
			for _, s := range f.samples {
				before, after := read(s, measure.CountOf(measure.Compare(a.Expr(), "<", b.Expr()))), read(s, measure.CountOf(measure.Compare(a.Expr(), ">", b.Expr())))
				if before.Count() >= fewestRows && after.Count() == 0 {
					votes++
				}
			}
			if 2*votes > len(f.samples) {
				f.ordered = append(f.ordered, [2]*column{a, b})
			}
		}
	}
}

func (c *column) mayHaveValueSet() bool {
	coded := c.Type.Class == measure.Text || c.Type.Class == measure.Integer && codeWords.ends(c.Name)
	return coded && c.distinct > 0 && c.distinct <= mostValues && c.longest <= 40
}

// secret reports whether the column's values should never be shown.
func (c *column) secret() bool {
	if c.form != nil && slices.Contains([]string{"email", "ipv4", "cn_id", "cn_mobile"}, c.form.format) {
		return true
	}
	return namesSecret(c.Name) && !codeWords.ends(c.Name) && c.Type.Class != measure.Boolean
}

// followsCalendar reports whether the partition's date may decide the column's value, so that its past says nothing
// of its future.
func (c *column) followsCalendar() bool {
	var single int
	for i := range c.lows {
		if c.lows[i] == c.highs[i] {
			single++
		}
	}
	if calendarWords.ends(c.Name) && (c.distinct <= 31 || !c.Type.Numeric()) || calendarWords.in(c.Name) && c.distinct == 1 {
		return true
	}
	if c.Type.Numeric() {
		return 2*single > len(c.lows)
	}
	seen := map[string]bool{}
	for _, counts := range c.counts {
		if len(counts) == 1 {
			single++
			for value := range counts {
				seen[value] = true
			}
		}
	}
	return 2*single > len(c.counts) && len(seen) > 1
}

// grows reports whether the column's values move on with time.
func (c *column) grows() bool { return climbs(c.lows) || climbs(c.highs) }
