package report

import (
	"slices"
	"strings"
	"time"

	"dqgate/internal/result"
)

// byTable splits a run into the partitions of each table, oldest first.
func byTable(run *result.Run) [][]result.Table {
	var tables [][]result.Table
	at := map[[2]string]int{}
	for _, t := range run.Tables {
		key := [2]string{t.Source, t.Name}
		if _, ok := at[key]; !ok {
			at[key] = len(tables)
			tables = append(tables, nil)
		}
		tables[at[key]] = append(tables[at[key]], t)
	}
	for _, partitions := range tables {
		slices.SortStableFunc(partitions, func(a, b result.Table) int { return a.Period.Compare(b.Period) })
	}
	return tables
}

// cycle says how partitions of one length are laid out in groups: a week of days, six hours, or a year of months.
type cycle struct {
	size int
	// together is how many groups are best kept on one line.
	together int
	// group gives the label of a period's group and the period's place in it.
	group func(time.Time) (label string, place int)
	// above and below are the layouts of a heading over a single partition.
	above, below string
	legend       string
}

func cycleOf(partitions []result.Table) cycle {
	step := 24 * time.Hour
	for i := 1; i < len(partitions); i++ {
		if gap := partitions[i].Period.Sub(partitions[i-1].Period); gap > 0 && (i == 1 || gap < step) {
			step = gap
		}
	}
	switch {
	case step < 23*time.Hour:
		return cycle{6, 4, func(t time.Time) (string, int) {
			if t.Hour() < 6 {
				return t.Format("Jan 2"), t.Hour()
			}
			return time.Date(0, 1, 1, t.Hour()/6*6, 0, 0, 0, time.UTC).Format("15:04"), t.Hour() % 6
		}, "Jan 2", "15:04", "each mark is an hour"}
	case step < 27*24*time.Hour:
		return cycle{7, 1, func(t time.Time) (string, int) {
			weekday := (int(t.Weekday()) + 6) % 7
			return t.AddDate(0, 0, -weekday).Format("Jan 2"), weekday
		}, "Mon", "Jan 2", "weeks start on Monday"}
	default:
		return cycle{12, 1, func(t time.Time) (string, int) {
			return t.Format("2006"), int(t.Month()) - 1
		}, "2006", "Jan", "each mark is a month"}
	}
}

// span is a labelled group of places. A place holds a partition's index, or -1.
type span struct {
	label  string
	places []int
}

func (c cycle) spans(partitions []result.Table) []span {
	var spans []span
	for i, t := range partitions {
		label, place := c.group(t.Period)
		if len(spans) == 0 || spans[len(spans)-1].label != label || c.together > 1 && t.Period.Day() != partitions[i-1].Period.Day() {
			spans = append(spans, span{label: label})
		}
		last := &spans[len(spans)-1]
		for len(last.places) < place {
			last.places = append(last.places, -1)
		}
		// The hour that a clock change repeats makes its group one longer.
		last.places = append(last.places, i)
	}
	if c.together > 1 && len(spans) > 0 && partitions[0].Period.Hour() >= 6 {
		// Begin at midnight, so that each line starts with a date and hours line up from day to day.
		first := partitions[0].Period
		var lead []span
		for hour := 0; hour < first.Hour()/6*6; hour += 6 {
			label, _ := c.group(time.Date(first.Year(), first.Month(), first.Day(), hour, 0, 0, 0, time.UTC))
			lead = append(lead, span{label: label})
		}
		spans = append(lead, spans...)
	}
	return spans
}

// strip is one line of a calendar: a name, and a mark for each partition.
type strip struct {
	name  string
	marks []string
}

// calendar draws strips under the dates, in as many blocks as the terminal's width needs.
func (p *page) calendar(partitions []result.Table, strips []strip) {
	c := cycleOf(partitions)
	names := 0
	for _, s := range strips {
		names = min(max(names, width(s.name)), p.Width*2/5)
	}
	perLine := max(1, (p.Width-names-3)/(c.size+1))
	if perLine > c.together {
		perLine -= perLine % c.together
	}
	for block := range slices.Chunk(c.spans(partitions), perLine) {
		var axis strings.Builder
		for _, s := range block {
			axis.WriteString(pad(s.label, max(c.size, len(s.places))+1))
		}
		p.line(strings.Repeat(" ", names+4) + p.dim.Styled(strings.TrimSpace(axis.String())))
		for _, s := range strips {
			var line strings.Builder
			for _, group := range block {
				for _, i := range group.places {
					if i < 0 {
						line.WriteByte(' ')
					} else {
						line.WriteString(s.marks[i])
					}
				}
				line.WriteString(strings.Repeat(" ", max(0, c.size-len(group.places))+1))
			}
			if strings.TrimSpace(line.String()) != "" {
				p.line("  " + pad(cut(s.name, names), names) + "  " + line.String())
			}
		}
		p.gap()
	}
}

// mark is what a cell of the grid says. The signs are ASCII and all different, so they need no colour.
type mark int

const (
	markNone mark = iota
	markPass
	markPending
	markWarn
	markWeakFail
	markError
	markBlock
	markCount
)

var (
	markSigns    = [markCount]string{" ", ".", "?", "!", "x", "E", "X"}
	markMeanings = [markCount]string{"", "passed", "pending", "warned", "failed (weak)", "not checked", "blocked"}
	markStatuses = [markCount]result.Status{result.Pass, result.Pass, result.Pending, result.Warn, result.Warn, result.Error, result.Fail}
)

func resultMark(r *result.Result) mark {
	switch {
	case r == nil:
		return markNone
	case r.Status == result.Fail && !r.Blocks():
		return markWeakFail
	case r.Status == result.Pass:
		return markPass
	default:
		return mark(slices.Index(markStatuses[:], r.Status))
	}
}

func verdictMark(v result.Verdict) mark {
	switch v {
	case result.Passed:
		return markPass
	case result.Warned:
		return markWarn
	case result.Blocked:
		return markBlock
	default:
		return markError
	}
}

// signs are the marks in their colours.
func (p *page) signs() (signs [markCount]string) {
	for m, sign := range markSigns {
		style := p.statusStyle(markStatuses[m])
		if mark(m) == markBlock {
			style = slices.Concat(style, p.reversed)
		}
		signs[m] = style.Styled(sign)
	}
	return signs
}

// legend explains the marks that were used.
func (p *page) legend(used [markCount]int, more ...string) {
	var parts []string
	for m, sign := range p.signs() {
		if used[m] > 0 && mark(m) != markNone {
			parts = append(parts, sign+" "+p.dim.Styled(markMeanings[m]))
		}
	}
	for _, text := range more {
		parts = append(parts, p.dim.Styled("("+text+")"))
	}
	p.flow("  ", parts, "   ")
	p.gap()
}

// verdictStrip is the line for the partitions as a whole.
func (p *page) verdictStrip(partitions []result.Table) (s strip, counts [markCount]int) {
	s.name = p.bold.Styled("verdict")
	signs := p.signs()
	for _, t := range partitions {
		m := verdictMark(t.Verdict)
		counts[m]++
		s.marks = append(s.marks, signs[m])
	}
	return s, counts
}

func (p *page) rangeHeading(partitions []result.Table) {
	first, last := partitions[0], partitions[len(partitions)-1]
	text := Plural(len(partitions), "partition") + ", " + partitionName(first)
	if len(partitions) > 1 {
		text += " to " + partitionName(last)
	}
	p.wrap(p.bold.Styled(Clean(first.Name))+"  ", text)
	p.gap()
}
