package rule

import (
	"fmt"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Freshness limits the time from a column's newest value to the scheduled time.
type Freshness struct {
	MaxLag partition.Duration `yaml:"max_lag" required:"true" doc:"The oldest that the newest value may be, such as 30m or PT30M."`
	Grouping
}

// Validate implements Kind.
func (k *Freshness) Validate(v *Validation) { v.needColumns() }

// Judge implements Kind.
func (k *Freshness) Judge(t *Turn) {
	t.eachColumn(func(c *Check, column measure.Column) (result.Result, error) {
		if !column.Type.Dated() {
			return result.Result{}, wrongType(column, "dates or timestamps")
		}
		g, err := k.group(c.Scope)
		if err != nil {
			return result.Result{}, err
		}
		newest, future := newestValues(g, column)
		maxLag := measure.Ratio(int64(k.MaxLag), int64(time.Second))
		res := k.judgeGroups(func(group string) result.Result {
			res := valued(result.Fail, measure.Number{}, "%s has no value up to now", column.Name)
			if value := newest[group]; value.Finite() {
				instant := measure.Type{Class: measure.Instant}
				lag := instant.Seconds(c.Scheduled).Sub(instant.Seconds(column.Type.Moment(value, c.Table.Zone)))
				when := spellSeconds(lag) + " before"
				if lag.Sign() < 0 {
					when = spellSeconds(lag.Neg()) + " after"
				}
				res = valued(passIf(lag.Cmp(maxLag) <= 0), lag, "the newest %s is %s the scheduled time", column.Name, when)
			}
			if n := future[group].Int64(); n > 0 {
				res.Message += fmt.Sprintf("; %s %s in the future, and left out", spellCount(n), plural(n, "row is", "rows are"))
			}
			return res
		}, newest)
		res.Unit, res.Limit, res.FailOutside = result.Seconds, "fail above "+k.MaxLag.String(), upTo(maxLag)
		fresh := 0.0
		if res.Status == result.Pass {
			fresh = 1
		}
		c.score(score{dimension: result.Timeliness, value: &fresh})
		return res, nil
	})
}

// newestValues leaves out, and counts, the values that are later than both the clock and the scheduled time.
func newestValues(g grouped, column measure.Column) (newest, future measure.Groups) {
	now := g.World.Now().In(g.Table.Zone)
	if g.Scheduled.After(now) {
		now = g.Scheduled
	}
	x, horizon := column.Expr(), column.Type.Seconds(now)
	newest = g.get(measure.Of(measure.Max, x))
	for _, value := range newest {
		if value.Defined() && value.Cmp(horizon) > 0 {
			ahead := measure.Varying(measure.CompareTo(x, ">", horizon))
			return g.get(measure.Of(measure.Max, measure.When(measure.Not(ahead), x))), g.get(measure.CountOf(ahead))
		}
	}
	return newest, nil
}
