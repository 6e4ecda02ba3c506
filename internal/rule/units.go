package rule

import (
	"fmt"

	"dqgate/internal/measure"
	"dqgate/internal/unit"
)

// InUnit is the key of the kinds whose limits may be in another unit than the column.
type InUnit struct {
	Unit *unit.Unit `yaml:"unit" doc:"The SI unit of the limits. They are converted into the unit that the contract gives the column."`
}

func (u InUnit) of(limits Interval) *unit.Unit {
	if limits.unit != nil {
		return limits.unit
	}
	return u.Unit
}

// factor converts limits into the column's unit.
func (u InUnit) factor(limits Interval, contract *Contract, column string) (measure.Number, error) {
	from := u.of(limits)
	if from == nil {
		return measure.Int(1), nil
	}
	declared := contract.Column(column)
	if declared == nil || declared.Unit == nil {
		return measure.Number{}, fmt.Errorf("the limits are in %s, but no contract gives %s a unit", from, column)
	}
	factor, err := from.Factor(*declared.Unit)
	if err != nil {
		return measure.Number{}, fmt.Errorf("the limits do not suit %s: %w", column, err)
	}
	return measure.Exact(factor), nil
}

func (u InUnit) validate(v *Validation, limits Interval, columns []string) {
	if u.Unit != nil && limits.unit != nil {
		v.complain("unit", "keep one of them", "the unit is given twice")
	}
	for _, name := range columns {
		matching := []string{name}
		if isGlob(name) && v.Table.Contract != nil {
			matching = nil
			for _, column := range v.Table.Contract.Columns {
				if Globs(name, column.Name) {
					matching = append(matching, column.Name)
				}
			}
		}
		for _, column := range matching {
			if _, err := u.factor(limits, v.Table.Contract, column); err != nil {
				v.complain("unit", "the contract in `schema_ref` must give the column a unit of the same dimension", "%v", err)
			}
		}
	}
}

// limits converts the interval to a column's type and unit.
func (u InUnit) limits(iv Interval, s Scope, column string, typ measure.Type) (limits, error) {
	factor, err := u.factor(iv, s.Table.Contract, column)
	if err != nil {
		return nil, err
	}
	return iv.in(typ, s.Table.Zone, factor)
}

// words is the interval with its unit.
func (u InUnit) words(iv Interval) string {
	if u.Unit != nil {
		return fmt.Sprintf("%s %s", iv, u.Unit)
	}
	return iv.String()
}

// beyond says that a value misses the interval: "outside [0, 1]" or "not >= 0".
func (u InUnit) beyond(iv Interval) string {
	if len(iv.bounds) > 1 {
		return "outside " + u.words(iv)
	}
	return "not " + u.words(iv)
}
