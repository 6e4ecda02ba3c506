package rule

import (
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

// Timely fails the rows that arrived too long after their own time.
type Timely struct {
	SLA     partition.Duration `yaml:"sla" required:"true" doc:"The longest that a row may take to arrive."`
	Arrived string             `yaml:"arrived" doc:"The column of arrival times. The default is the scheduled time."`
	RowLimits
}

// Validate implements Kind.
func (k *Timely) Validate(v *Validation) {
	v.needColumns()
	k.validate(v)
}

// Judge implements Kind.
func (k *Timely) Judge(t *Turn) {
	t.eachColumn(func(c *Check, column measure.Column) (result.Result, error) {
		late, err := k.late(c, column)
		if err != nil {
			return result.Result{}, err
		}
		return k.run(c, rowTest{failing: late, fault: are("more than " + k.SLA.String() + " late, or undated"), dimension: result.Timeliness})
	})
}

func (k *Timely) late(c *Check, column measure.Column) (measure.Expr, error) {
	if !column.Type.Dated() {
		return measure.Expr{}, wrongType(column, "dates or timestamps")
	}
	if k.Arrived == "" {
		earliest := column.Type.Seconds(c.Scheduled.Add(-time.Duration(k.SLA)))
		return measure.NotTrue(measure.Varying(measure.CompareTo(column.Expr(), ">=", earliest))), nil
	}
	arrived, err := c.Column(k.Arrived)
	if err != nil {
		return measure.Expr{}, err
	}
	if !arrived.Type.Dated() {
		return measure.Expr{}, wrongType(arrived, "dates or timestamps")
	}
	c.finding.Columns = append(c.finding.Columns[:1:1], arrived)
	micros := func(column measure.Column) measure.Expr {
		return measure.Micros(measure.AsInstant(column.Expr(), c.Table.Zone.String()))
	}
	delay := measure.Arithmetic(micros(arrived), "-", micros(column))
	return measure.NotTrue(measure.Compare(delay, "<=", measure.IntLiteral(time.Duration(k.SLA).Microseconds()))), nil
}
