package rule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Schema compares the table with its contract or, without one, with its columns at the last accepted run.
type Schema struct{}

// Validate implements Kind.
func (k *Schema) Validate(v *Validation) { v.refuseColumns() }

// Judge implements Kind.
func (k *Schema) Judge(t *Turn) {
	t.check("", "", func(c *Check) (result.Result, error) {
		if c.Table.Contract != nil {
			return againstContract(c), nil
		}
		return againstLastAccepted(c)
	})
}

// differences collects how a table departs from what was expected of it.
type differences []result.Group

func (d *differences) add(status result.Status, column string, rows int64, format string, args ...any) {
	group := result.Group{Key: column, Status: status, Message: fmt.Sprintf(format, args...)}
	if rows > 0 {
		group.Value = new(float64(rows))
	}
	*d = append(*d, group)
}

func (d differences) result(columns int, reference string) result.Result {
	slices.SortStableFunc(d, func(a, b result.Group) int { return b.Status.Severity() - a.Status.Severity() })
	res := valued(result.Pass, measure.Int(int64(len(d))), "%d columns agree with %s", columns, reference)
	res.Limit, res.Groups = "expect the columns of "+reference, d
	if len(d) > 0 {
		res.Status, res.Message = d[0].Status, d[0].Key+" "+d[0].Message
	}
	if len(d) > 1 {
		res.Message += fmt.Sprintf(" (%d differences)", len(d))
	}
	return res
}

// againstContract checks nullability and keys on the rows: files, views and ClickHouse declare neither reliably.
func againstContract(c *Check) result.Result {
	contract := c.Table.Contract
	var found differences
	for _, want := range contract.Columns {
		column, err := c.Column(want.Name)
		if err != nil {
			found.add(result.Fail, want.Name, 0, "is missing")
			continue
		}
		if !want.Type.accepts(column.Type) {
			found.add(result.Fail, want.Name, 0, "is of type %s, not %s", column.Type, want.Type)
		}
		if want.Nullable != nil && !*want.Nullable {
			if nulls := c.count(measure.Expr{}) - c.count(measure.NotNull(column.Expr())); nulls > 0 {
				found.add(result.Fail, want.Name, nulls, "is NULL in %s %s", spellCount(nulls), plural(nulls, "row", "rows"))
				c.finding.Failing = measure.Or(c.finding.Failing, measure.And(c.Where, measure.IsNull(column.Expr())))
			}
		}
	}
	for _, names := range contract.Keys {
		key, err := c.columns(names)
		if err != nil {
			continue // reported as missing above
		}
		bad := c.count(measure.Expr{}) - c.count(measure.NotNull(exprsOf(key)...)) + c.Get(measure.Of(measure.Duplicates, exprsOf(key)...)).Count()
		if bad > 0 {
			found.add(result.Fail, "key "+strings.Join(names, ", "), bad, "is NULL or repeated in %s %s", spellCount(bad), plural(bad, "row", "rows"))
			c.finding.Failing = measure.Or(c.finding.Failing,
				measure.And(c.Where, measure.Or(anyNull(key), measure.Repeated(keysOf(key), c.Slice, c.Where))))
		}
	}
	for _, column := range c.Columns {
		if contract.Column(column.Name) == nil {
			found.add(result.Warn, column.Name, 0, "is not in the contract")
		}
	}
	return found.result(len(contract.Columns), c.Table.SchemaRef)
}

// acceptedSchema is the columns at the newest accepted run, by the clock.
type acceptedSchema struct {
	Since time.Time         `json:"since"`
	Types map[string]string `json:"types"`
	Names []string          `json:"names"`
}

func againstLastAccepted(c *Check) (result.Result, error) {
	now := acceptedSchema{Since: c.World.Now(), Names: namesOf(c.Columns), Types: map[string]string{}}
	for _, column := range c.Columns {
		now.Types[column.Name] = column.Type.String()
	}
	// The catalogue has no past, so the series is one point, whatever the partition.
	series, period := digest(c.Table.Source, c.Table.Label(), "schema"), time.Unix(0, 0)
	var last acceptedSchema
	if !c.recall(series, period, &last) {
		c.keep(series, period, 0, now)
		return result.Result{Status: result.Pending, Message: fmt.Sprintf("%d columns; there is no earlier run to compare them with", len(now.Names))}, nil
	}
	var found differences
	for _, name := range last.Names {
		if typ, ok := now.Types[name]; !ok {
			found.add(result.Fail, name, 0, "was dropped")
		} else if typ != last.Types[name] {
			found.add(result.Fail, name, 0, "changed from %s to %s", last.Types[name], typ)
		}
	}
	for _, name := range now.Names {
		if _, ok := last.Types[name]; !ok {
			found.add(result.Warn, name, 0, "is new")
		}
	}
	change := digest(series, last.Since.UTC(), fmt.Sprint(now.Types))
	rebased, err := c.World.Rebased(change)
	res := found.result(len(now.Names), "the last accepted run")
	res.Series = change
	if len(rebased) > 0 {
		res.Status, res.Message = result.Pass, res.Message+", which was approved"
	}
	if res.Status == result.Fail {
		res.Hint = "if the change is meant, run dqgate approve --rebase"
	} else if len(found) > 0 {
		c.keep(series, period, 0, now)
	}
	return res, err
}
