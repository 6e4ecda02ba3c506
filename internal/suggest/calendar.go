package suggest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/rule"
)

// period is one partition.
type period struct {
	scheduled, start time.Time
	slice            measure.Slice
	rows             int64
}

// calendar is a table's partitioning and its recent partitions, oldest first. The first and the last have rows.
type calendar struct {
	table   *rule.Table
	periods []period
	// allowEmpty holds the weekdays that have no rows as a rule, or true.
	allowEmpty []string
}

var (
	// counted is how many partitions have their rows counted, and replayed the most that are profiled and replayed.
	counted  = map[partition.Cycle]int{partition.Hour: 28 * 24, partition.Day: 91, partition.Month: 36}
	replayed = map[partition.Cycle]int{partition.Hour: 7 * 24, partition.Day: 56, partition.Month: 24}
	season   = map[partition.Cycle]int{partition.Hour: 24, partition.Day: 7, partition.Month: 1}
)

const (
	// mostLayouts bounds the search, since each layout may cost a scan of its column.
	mostLayouts = 4
	// fewestRows is the usual size below which a date is taken for an attribute, and not for a partition.
	fewestRows = 20
)

// findCalendar tries the layouts in turn. Where none fits, the table is checked whole. With exact, the calendar ends
// at the scheduled time's own partition if that has any rows.
func (p *probe) findCalendar(scheduled time.Time, exact bool) (*calendar, error) {
	layouts, err := p.layouts()
	if err != nil {
		return nil, err
	}
	for _, l := range layouts[:min(len(layouts), mostLayouts)] {
		c, err := p.calendarOf(l, scheduled, exact)
		if err == nil && c.oneDayAMonth() && len(l.levels) == 1 {
			l = l.monthly(c.last().start)
			c, err = p.calendarOf(l, scheduled, exact)
		}
		if err != nil {
			return nil, err
		}
		if c.fits(l.declared) {
			return c, nil
		}
	}
	return p.wholeCalendar(scheduled)
}

func (p *probe) wholeCalendar(scheduled time.Time) (*calendar, error) {
	whole := period{scheduled: scheduled, start: scheduled, slice: p.whole()}
	err := p.measure(func(read reading) { whole.rows = read(whole.slice, measure.Rows()).Count() })
	return &calendar{table: &p.table, periods: []period{whole}}, err
}

func (p *probe) calendarOf(l layout, scheduled time.Time, exact bool) (*calendar, error) {
	table := p.table
	var err error
	if table.Partition, err = partition.ParseSpec(l.String()); err != nil {
		return nil, err
	}
	c := &calendar{table: &table}
	// A stray row may lie long after the others; then look again before it.
	for limit, tries := scheduled, 0; tries < 3; tries++ {
		newest, err := p.newest(&table, l, limit)
		if err != nil || newest.IsZero() {
			return c, err
		}
		if next := l.cycle.Add(newest, 1); table.At(next).Start.Before(table.At(limit).Start) {
			limit = next
		}
		if c, err = p.count(&table, limit); err != nil {
			return nil, err
		}
		if !exact || !limit.Equal(scheduled) {
			c.dropIncomplete()
		}
		if filled := c.filled(); len(filled) != 1 || filled[0].rows >= fewestRows {
			break
		}
		limit = l.cycle.Add(c.last().scheduled, -1)
	}
	return c, nil
}

// newest is the start of the newest partition up to that of the scheduled time, or zero if there is none.
func (p *probe) newest(table *rule.Table, l layout, scheduled time.Time) (time.Time, error) {
	limit, err := p.slice(table, scheduled)
	if err != nil {
		return time.Time{}, err
	}
	var within measure.Expr
	var layouts, texts []string
	atLimit := true
	for i, level := range limit.Levels {
		x, where, tokens := measure.AsKey(level.Column), within, l.levels[i].tokens
		if !level.Until.IsZero() && atLimit {
			where = measure.And(where, measure.Compare(x, "<", level.Until))
		} else if atLimit {
			where = measure.And(where, measure.Compare(x, "<=", level.Value))
		}
		cell, err := p.greatest(x, where)
		text := x.Type.Key(cell)
		if err != nil || text == measure.NullKey && i == 0 {
			return time.Time{}, err
		} else if text == measure.NullKey {
			return table.At(scheduled).Start, nil
		}
		within = measure.And(within, measure.Compare(level.Column, "=", measure.Literal(x.Type, text)))
		atLimit = atLimit && text == level.Value.Text
		if x.Type.Dated() {
			n, _ := x.Type.Number(cell)
			if !n.Finite() {
				return time.Time{}, nil
			}
			text = x.Type.Moment(n, table.Zone).Format(goLayout(tokens))
		}
		layouts, texts = append(layouts, goLayout(strings.Replace(tokens, "ld", "dd", 1))), append(texts, fmt.Sprintf("%02s", text))
		if l.cycle == partition.Month && len(l.levels) == 1 {
			month := strings.Index(tokens, "mm") + len("mm")
			layouts[0], texts[0] = layouts[0][:month], text[:min(month, len(text))]
		}
	}
	at, err := time.ParseInLocation(strings.Join(layouts, "|"), strings.Join(texts, "|"), table.Zone)
	if err != nil {
		return time.Time{}, nil // the column holds something else after all
	}
	return at, nil
}

// count counts the rows of the partitions up to that of the scheduled time.
func (p *probe) count(table *rule.Table, scheduled time.Time) (*calendar, error) {
	c := &calendar{table: table}
	for k := counted[table.Cycle()] - 1; k >= 0; k-- {
		at := table.Cycle().Add(scheduled, -k)
		slice, err := p.slice(table, at)
		if err != nil {
			return nil, err
		}
		if start := table.At(at).Start; len(c.periods) == 0 || start.After(c.last().start) {
			c.periods = append(c.periods, period{scheduled: at, start: start, slice: slice})
		}
	}
	err := p.measure(func(read reading) {
		for i := range c.periods {
			c.periods[i].rows = read(c.periods[i].slice, measure.Rows()).Count()
		}
	})
	c.trim()
	return c, err
}

func (c *calendar) trim() {
	for len(c.periods) > 0 && c.periods[0].rows == 0 {
		c.periods = c.periods[1:]
	}
	for len(c.periods) > 0 && c.last().rows == 0 {
		c.periods = c.periods[:len(c.periods)-1]
	}
}

// dropIncomplete drops the newest partitions while they have under half of the rows of their like: the load may
// not be over.
func (c *calendar) dropIncomplete() {
	for stride := season[c.table.Cycle()]; len(c.periods) > 2; c.trim() {
		last := len(c.periods) - 1
		if last < stride {
			stride = 1
		}
		var earlier []float64
		for i := last - stride; i >= 0 && len(earlier) < 4; i -= stride {
			earlier = append(earlier, float64(c.periods[i].rows))
		}
		if rows := float64(c.last().rows); rows >= median(earlier)/2 && rows >= c.usualRows()/100 {
			return
		}
		c.periods = c.periods[:last]
	}
}

func (c *calendar) last() period { return c.periods[len(c.periods)-1] }

func (c *calendar) filled() []period {
	return slices.DeleteFunc(slices.Clone(c.periods), func(p period) bool { return p.rows == 0 })
}

func (c *calendar) usualRows() float64 {
	var rows []float64
	for _, p := range c.filled() {
		rows = append(rows, float64(p.rows))
	}
	return median(rows)
}

func (c *calendar) oneDayAMonth() bool {
	filled := c.filled()
	for i := 1; i < len(filled); i++ {
		if gap := filled[i].start.Sub(filled[i-1].start).Hours() / 24; gap < 27 || gap > 32 {
			return false
		}
	}
	return len(filled) > 1 && c.table.Cycle() == partition.Day
}

// fits reports whether rows come as regularly as partitions do, and settles when there may be none.
func (c *calendar) fits(declared bool) bool {
	var all, empty [7]int
	for _, p := range c.periods {
		if all[p.start.Weekday()]++; p.rows == 0 {
			empty[p.start.Weekday()]++
		}
	}
	var due, gaps int
	for i := range 7 {
		if day := time.Weekday((i + 1) % 7); c.table.Cycle() == partition.Day && empty[day] >= 2 && 2*empty[day] > all[day] {
			c.allowEmpty = append(c.allowEmpty, strings.ToLower(day.String()[:3]))
		} else {
			due, gaps = due+all[day], gaps+empty[day]
		}
	}
	regular := due > 0 && gaps <= max(1, due/10)
	if !regular {
		c.allowEmpty = []string{"true"}
	}
	if declared {
		return len(c.periods) > 0
	}
	return regular && len(c.filled()) >= 3 && c.usualRows() >= fewestRows
}

// mostCells bounds the rows times columns of the partitions that are profiled and replayed.
const mostCells = 100_000_000

// window is the newest partitions, as many as mostCells allows, but no fewer than it takes to outvote an incident.
func (c *calendar) window(columns int) []period {
	var cells int64
	first, filled := len(c.periods), 0
	for first > 0 && len(c.periods)-first < replayed[c.table.Cycle()] {
		rows := c.periods[first-1].rows
		if cells += rows * int64(columns); cells > mostCells && filled >= 3 {
			break
		}
		if first--; rows > 0 {
			filled++
		}
	}
	return c.periods[first:]
}
