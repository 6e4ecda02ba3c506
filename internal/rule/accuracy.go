package rule

import (
	"math"

	"dqgate/internal/measure"
)

// readError computes mae, rmse, mape or chi2 over the rows that have every column.
func (m Metric) readError(g grouped, columns []measure.Expr, epsilon float64) measure.Groups {
	y, reference := columns[0], columns[1]
	gap := measure.Arithmetic(measure.AsFloat(y), "-", measure.AsFloat(reference))
	if y.Type.Exact() && reference.Type.Exact() {
		scale := max(y.Type.Scale, reference.Type.Scale)
		gap = measure.Arithmetic(measure.AsDecimal(y, scale), "-", measure.AsDecimal(reference, scale))
	}
	term := measure.Call("abs", gap)
	switch m.name {
	case "mape":
		size := measure.Call("greatest", measure.Call("abs", measure.AsFloat(reference)), measure.FloatLiteral(epsilon))
		term = measure.Arithmetic(measure.AsFloat(term), "/", size)
	case "rmse", "chi2":
		term = measure.Arithmetic(measure.AsFloat(gap), "*", measure.AsFloat(gap))
	}
	if len(columns) == 3 {
		term = measure.Arithmetic(term, "*", measure.AsFloat(columns[2]))
	}
	sum, count := g.get(measure.Of(measure.Sum, term)), g.get(measure.CountOf(measure.NotNull(columns...)))
	return g.each(func(group string) measure.Number {
		switch mean := sum[group].Div(count[group]); {
		case mean.IsNull() || m.name == "mae":
			return mean
		case m.name == "rmse":
			return measure.FromFloat(math.Sqrt(mean.Float64()))
		case m.name == "mape":
			return mean.Mul(measure.Int(100))
		default:
			return sum[group]
		}
	})
}
