package rule

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/result"
)

// Enum fails the rows whose value is not in a list.
type Enum struct {
	Values  []string `yaml:"values" required:"true" doc:"The values that are allowed."`
	Unknown string   `yaml:"unknown" enum:"reject,warn,other" doc:"Other values fail (reject), warn, or are only counted (other)."`
	RowLimits
}

// Validate implements Kind.
func (k *Enum) Validate(v *Validation) {
	v.needColumns()
	k.validate(v)
	if len(k.Values) == 0 {
		v.complain("values", "list them, as in [paid, shipped]", "no value is allowed")
	}
	if len(k.Values) == 1 && strings.ContainsAny(k.Values[0], ",，、") {
		v.warn("values", "separate values with plain commas, inside [ ]", "%q is read as one value", k.Values[0])
	}
	if k.Unknown != "" && k.Unknown != "reject" && !k.Fail.IsZero() {
		v.complain("fail", "remove one of them", "with `unknown: %s` the rule never fails", k.Unknown)
	}
}

// Judge implements Kind.
func (k *Enum) Judge(t *Turn) {
	t.eachColumn(func(c *Check, column measure.Column) (result.Result, error) {
		value, allowed, err := k.literals(column, c.Table.Zone)
		if err != nil {
			return result.Result{}, err
		}
		test := rowTest{
			checked: measure.NotNull(column.Expr()), failing: measure.NotIn(value, allowed...),
			fault: are("not " + k.listed()), dimension: result.Validity,
		}
		levels := k.RowLimits
		switch {
		case k.Unknown == "warn" && levels.Warn.IsZero():
			levels.Warn = zeroThreshold
		case k.Unknown == "other":
			test.dimension = ""
			if levels.Warn.IsZero() {
				levels.Warn = Threshold{text: "100%", value: measure.Int(1), percent: true}
			}
		}
		return levels.run(c, test)
	})
}

// literals converts the values to the column's type, and gives the form of the column to compare them with.
func (k *Enum) literals(column measure.Column, zone *time.Location) (value measure.Expr, allowed []measure.Expr, err error) {
	typ := column.Type
	// As microseconds, times need no conversion to the column's own precision.
	timed := typ.Ordered() && !typ.Numeric() && typ.Class != measure.Date
	for _, text := range k.Values {
		switch {
		case typ.Ordered():
			n, err := parseValue(text, typ, zone)
			if err != nil || !n.Finite() || !typ.Holds(n) {
				return value, nil, fmt.Errorf("%s is of type %s, which has no value %q", column.Name, typ, text)
			}
			literal := measure.NumberLiteral(typ, n)
			if timed {
				literal = measure.NumberLiteral(measure.BigInt, n.Mul(measure.Int(1e6)))
			}
			allowed = append(allowed, literal)
		case typ.Class == measure.Boolean:
			truth, err := strconv.ParseBool(text)
			if err != nil {
				return value, nil, fmt.Errorf("%s is a boolean: write true or false, not %q", column.Name, text)
			}
			allowed = append(allowed, measure.Literal(measure.Varchar, strconv.FormatBool(truth)))
		case typ.Class == measure.UUID:
			allowed = append(allowed, measure.Literal(measure.Varchar, strings.ToLower(text)))
		default:
			allowed = append(allowed, measure.Literal(measure.Varchar, text))
		}
	}
	if timed {
		return measure.Micros(column.Expr()), allowed, nil
	}
	if typ.Class == measure.Float {
		return measure.AsKey(measure.AsFloat(column.Expr())), allowed, nil
	}
	return measure.Readable(column.Expr()), allowed, nil
}

func (k *Enum) listed() string {
	if list := strings.Join(k.Values, ", "); len(list) <= 60 {
		return "in [" + list + "]"
	}
	return fmt.Sprintf("among the %d allowed values", len(k.Values))
}
