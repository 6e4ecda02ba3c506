package rule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Leakage fails where an object, a time window or a scene occurs in more than one split.
type Leakage struct {
	Policy []string           `yaml:"policy" required:"true" enum:"per-object,per-timewindow,per-scene" doc:"What must not occur in two splits."`
	Split  string             `yaml:"split" doc:"The column of splits. The default is the contract's split role."`
	Object string             `yaml:"object" doc:"The column of objects. The default is the contract's object role."`
	Time   string             `yaml:"time" doc:"The column of times. The default is the contract's time role."`
	Scene  string             `yaml:"scene" doc:"The column of scenes. The default is the contract's scene role."`
	Window partition.Duration `yaml:"window" doc:"The length of a time window. The default is 1d."`
	Scope  string             `yaml:"scope" enum:"table,partition" doc:"The default is the whole table."`
}

var policyRoles = map[string]string{"per-object": "object", "per-timewindow": "time", "per-scene": "scene"}

// columnOf names the column that has the role, or is empty.
func (k *Leakage) columnOf(role string, contract *Contract) string {
	own := map[string]string{"split": k.Split, "object": k.Object, "time": k.Time, "scene": k.Scene}[role]
	if declared := contract.Role(role); own == "" && len(declared) == 1 {
		return declared[0]
	}
	return own
}

// Validate implements Kind.
func (k *Leakage) Validate(v *Validation) {
	v.refuseColumns()
	if len(k.Policy) == 0 {
		v.complain("policy", "list per-object, per-timewindow or per-scene", "no policy is given")
	}
	roles := []string{"split"}
	for _, policy := range k.Policy {
		roles = append(roles, policyRoles[policy])
	}
	for _, role := range roles {
		if role != "" && k.columnOf(role, v.Table.Contract) == "" {
			v.complain("policy", fmt.Sprintf("add `%[1]s: COLUMN`, or give one column `role: %[1]s` in the contract", role), "the %s column is not known", role)
		}
	}
}

// Judge implements Kind.
func (k *Leakage) Judge(t *Turn) {
	for _, policy := range k.Policy {
		role := policyRoles[policy]
		name := k.columnOf(role, t.View.Table.Contract)
		t.check(name, policy, func(c *Check) (result.Result, error) {
			if k.Scope != "partition" {
				c.View = c.whole()
			}
			columns, err := c.columns([]string{name, k.columnOf("split", c.Table.Contract)})
			if err != nil {
				return result.Result{}, err
			}
			c.finding.Columns = columns
			value, noun := measure.AsKey(columns[0].Expr()), role
			if role == "time" {
				if !columns[0].Type.Dated() {
					return result.Result{}, wrongType(columns[0], "dates or timestamps")
				}
				value, noun = k.windowOf(columns[0], c.Table.Zone), "time window"
			}
			return judgeLeaks(c, value, columns[1], noun), nil
		})
	}
}

// windowOf numbers the windows on the zone's wall clock, so that a day's window is a calendar day.
func (k *Leakage) windowOf(column measure.Column, zone *time.Location) measure.Expr {
	micros := measure.AsFloat(measure.Micros(measure.AsWallClock(column.Expr(), zone.String())))
	length := cmp.Or(time.Duration(k.Window), 24*time.Hour)
	return measure.Call("floor", measure.Arithmetic(micros, "/", measure.FloatLiteral(float64(length.Microseconds()))))
}

func judgeLeaks(c *Check, value measure.Expr, splitColumn measure.Column, noun string) result.Result {
	split := measure.Readable(splitColumn.Expr())
	leaked := c.Get(measure.Of(measure.Straddlers, value, split)).Count()
	checked := c.Get(measure.Measure{Kind: measure.Distinct, Of: []measure.Expr{value}, Where: measure.NotNull(split)}).Count()
	c.finding.Failing = measure.And(c.Where, measure.NotNull(split), measure.Straddling(value, split, c.Slice, c.Where))
	c.score(score{dimension: result.Consistency, field: severalFields, failed: leaked, checked: checked})
	res := valued(passIf(leaked == 0), measure.Int(leaked), "%s of %s %s %s in more than one %s", spellCount(leaked), spellCount(checked),
		plural(checked, noun, noun+"s"), plural(leaked, "is", "are"), splitColumn.Name)
	res.Checked, res.Limit, res.FailOutside = &checked, "fail above 0", upTo(measure.Int(0))
	if checked == 0 {
		res.Status, res.Message = result.Warn, "there is no value to check"
	}
	if leaked == 0 {
		return res
	}
	overlaps := c.Get(measure.Of(measure.Overlaps, value, split)).Groups
	for _, pair := range slices.Sorted(maps.Keys(overlaps)) {
		a, b, _ := strings.Cut(pair, measure.NullKey)
		if c.Table.IsSensitive(splitColumn.Name) {
			a, b = c.masked(a), c.masked(b)
		}
		res.Leaks = append(res.Leaks, result.Leak{Policy: c.metric, Splits: [2]string{a, b}, Shared: overlaps[pair].Int64()})
	}
	return res
}
