package rule

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Point is what a series holds for one partition.
type Point struct {
	Series string
	Period time.Time
	// Reach is how far back the series' rule looks.
	Reach time.Duration
	Data  []byte
}

// Tag is a range of partitions that was frozen under a name, by their scheduled times.
type Tag struct {
	From, To time.Time
}

// Past is the history of the table being checked, with what this run has added so far.
type Past interface {
	// Points returns a series from one period to another, both included, oldest first.
	Points(series string, from, to time.Time) ([]Point, error)
	// Rebased lists the periods at which a user made the series' value the new normal.
	Rebased(series string) ([]time.Time, error)
	// Tag returns nil where there is none of that name.
	Tag(name string) (*Tag, error)
	// HashKey is the secret of the hashes that stand for sensitive values.
	HashKey() ([]byte, error)
	// Remeasure reports whether stored values are to be read afresh from their partitions.
	Remeasure() bool
	// Newest is the period of the last partition that the run checks.
	Newest() time.Time
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}

// series names what the parts make of the table's rows. Time expressions count as typed.
func (t *Table) series(parts ...any) string {
	return digest(t.Source, t.Table, t.Query, t.Partition, t.Cycle(), t.Zone.String(), t.Where, fmt.Sprint(t.Final, t.CSV), digest(parts...))
}

func (c *Check) series(parts ...any) string {
	return c.Table.series(c.Rule.Partition, c.Rule.Where, digest(parts...))
}

func (c *Check) keep(series string, period time.Time, reach time.Duration, value any) {
	data, err := json.Marshal(value)
	c.Stop(err)
	c.finding.Points = append(c.finding.Points, Point{Series: series, Period: period, Reach: reach, Data: data})
}

// recall reads one point into the value, and reports whether there is one.
func (c *Check) recall(series string, period time.Time, value any) bool {
	points, err := c.World.Points(series, period, period)
	c.Stop(err)
	if len(points) == 0 {
		return false
	}
	c.Stop(json.Unmarshal(points[0].Data, value))
	return true
}

// mark is how a rule judged one partition.
type mark struct {
	// Breached is set if the rule warned or failed on its own limits.
	Breached bool `json:"breached,omitempty"`
	// Groups holds the groups that did not pass.
	Groups map[string]standing `json:"groups,omitempty"`
	// Outcome names the values of a troubled result. A rebase holds for those alone, and not for what a rerun finds.
	Outcome string `json:"outcome,omitempty"`
}

// standing is how a rule judged one group of one partition.
type standing struct {
	Status result.Status `json:"status"`
	// Shifted is set where a failing value was accepted as the new level.
	Shifted bool `json:"shifted,omitempty"`
	// New is set where the group was not in its baseline.
	New bool `json:"new,omitempty"`
	// Observed is the value, and Expected what each baseline that it breached had led the rule to expect.
	Observed measure.Number            `json:"observed"`
	Expected map[string]measure.Number `json:"expected,omitempty"`
	// AsOf is, for each expectation, the newest period whose level it reflects.
	AsOf map[string]int64 `json:"as_of,omitempty"`
}

// marks are a rule's judgements of earlier partitions, and of this one.
type marks struct {
	series  string
	reach   time.Duration
	now     mark
	earlier map[int64]mark
	// from is the oldest period that earlier covers.
	from    time.Time
	rebased map[int64]bool
}

func (c *Check) openMarks(series string, reach time.Duration) {
	c.marks = &marks{series: series, reach: reach, from: c.Partition.Start, earlier: map[int64]mark{}, rebased: map[int64]bool{}}
	c.loadMarks(c.Partition.Start.Add(-reach))
}

// loadMarks reads the marks back to the period, and somewhat further to spare queries.
func (c *Check) loadMarks(from time.Time) {
	if !from.Before(c.marks.from) {
		return
	}
	from = c.Table.Cycle().Add(from, -2*shiftCycles)
	points, err := c.World.Points(c.marks.series, from, c.marks.from.Add(-time.Second))
	c.Stop(err)
	for _, point := range points {
		var m mark
		c.Stop(json.Unmarshal(point.Data, &m))
		c.marks.earlier[point.Period.Unix()] = m
		if m.Outcome != "" {
			rebased, err := c.World.Rebased(m.Outcome)
			c.Stop(err)
			c.marks.rebased[point.Period.Unix()] = slices.ContainsFunc(rebased, point.Period.Equal)
		}
	}
	c.marks.from = from
}

func (c *Check) markAt(period time.Time) (mark, bool) {
	c.loadMarks(period)
	m, ok := c.marks.earlier[period.Unix()]
	return m, ok
}

// failedAt reports whether the group's value failed the rule then, and so is no baseline.
func (c *Check) failedAt(period time.Time, group string) bool {
	m, _ := c.markAt(period)
	return m.Groups[group].Status == result.Fail && !c.marks.rebased[period.Unix()]
}

// stand records how a group was judged.
func (c *Check) stand(group string, s standing) {
	if !s.Status.Troubled() {
		return
	}
	if c.marks.now.Groups == nil {
		c.marks.now.Groups = map[string]standing{}
	}
	c.marks.now.Groups[group] = s
	c.marks.now.Breached = c.marks.now.Breached || !s.Shifted
}

// remember escalates a run of warnings, and keeps the rule's mark.
func (c *Check) remember(res *result.Result) {
	limit := c.Rule.EscalateAfter
	if c.marks == nil && limit > 0 {
		reach := c.Partition.Start.Sub(c.Table.Cycle().Add(c.Partition.Start, -limit))
		c.openMarks(c.series(c.Rule.KindName, c.column, c.metric, res.Limit, keysText(reflect.ValueOf(c.Rule.Kind))), reach)
		c.stand(measure.Whole, standing{Status: res.Status})
	}
	if c.marks == nil {
		return
	}
	if limit > 0 && res.Status == result.Warn && c.marks.now.Breached && c.streak(limit) >= limit {
		res.Status = result.Fail
		res.Message += fmt.Sprintf("; it has warned %d %s in a row", limit, plural(int64(limit), "time", "times"))
		for group, s := range c.marks.now.Groups {
			if !s.Shifted && !s.New {
				s.Status = result.Fail
				c.marks.now.Groups[group] = s
			}
		}
	}
	if res.Status.Troubled() {
		res.Series = digest(c.marks.series, outcomeOf(*res))
		c.marks.now.Outcome = res.Series
	}
	c.keep(c.marks.series, c.Partition.Start, c.marks.reach, c.marks.now)
}

// outcomeOf names a troubled result's values. A change from 0 has no value, and is known by what was observed.
func outcomeOf(res result.Result) string {
	outcome := (&result.Table{Results: []result.Result{res}}).Outcome()
	if res.Value == nil && res.Observed != nil {
		outcome += fmt.Sprintf(" %.10g", *res.Observed)
	}
	return outcome
}

// keysText spells the keys of a kind, which tell two rules on one column apart whatever their ids.
func keysText(v reflect.Value) (text string) {
	if v = reflect.Indirect(v); !v.IsValid() {
		return ""
	}
	if _, spelt := v.Interface().(fmt.Stringer); spelt || v.Kind() != reflect.Struct {
		return fmt.Sprintf("%q", fmt.Sprint(v.Interface()))
	}
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.IsExported() && !v.Field(i).IsZero() {
			text += field.Name + "{" + keysText(v.Field(i)) + "}"
		}
	}
	return text
}

// streak counts the breaches in a row that end with this one. Partitions that were not judged do not end it.
func (c *Check) streak(limit int) int {
	count, unjudged := 1, 0
	for _, at := range c.stepsBack(c.Table.Cycle(), 1) {
		m, judged := c.markAt(at.Start)
		if unjudged++; judged {
			unjudged = 0
		}
		if count >= limit || unjudged > c.patience() || (judged && (!m.Breached || c.marks.rebased[at.Start.Unix()])) {
			break
		}
		if judged {
			count++
		}
	}
	return count
}
