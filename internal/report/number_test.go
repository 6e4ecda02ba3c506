package report

import (
	"math"
	"testing"

	"dqgate/internal/result"
)

func TestNumbers(t *testing.T) {
	for i, c := range [][2]string{
		{Count(0), "0"}, {Count(-123), "-123"}, {Count(-1234567), "-1,234,567"}, {Plural(1, "query"), "1 query"}, {Plural(2, "query"), "2 queries"},
		{Number(6.4967671), "6.49677"}, {Number(123456789.4), "123,456,789"}, {Number(100), "100"}, {Number(1e-9), "1e-09"}, {Number(1e300), "1e+300"},
		{Short(999), "999"}, {Short(12345), "12.3k"}, {Short(999999), "1M"}, {Short(-2.5e9), "-2.5B"}, {Short(0), "0"},
		{Percent(-0.366), "-36.6%"}, {Percent(0.10004), "10%"}, {Percent(0.9999999), "99.99%"}, {Percent(1), "100%"}, {Percent(6e-7), "0.00006%"},
		{Score(nil), "not measured"}, {Score(new(0.9999994)), "0.999"}, {Score(new(0.95)), "0.950"}, {Score(new(0.8999)), "0.899"},
		{Duration(0.085), "85ms"}, {Duration(1.23), "1.2s"}, {Duration(59.7), "1m"}, {Duration(900), "15m"}, {Duration(-7500), "-2h 5m"}, {Duration(90000), "1d 1h"},
		{Value(result.Result{Value: new(9007199254740992.0), Exact: "9007199254740993"}), "9,007,199,254,740,993"},
		{Value(result.Result{Exact: "2027-01-02"}), "2027-01-02"},
		{Value(result.Result{Value: new(0.2), Observed: new(-80.0), Unit: result.Fraction}), "+20%"},
		{share(364, 365), "364 (99%)"}, {share(7, 7), "7 (100%)"},
		{Sparkline([]*float64{new(0.0), nil, new(7.0), new(4.0)}), "▁ █▅"},
		{Sparkline([]*float64{new(-math.MaxFloat64), new(math.MaxFloat64)}), "▁█"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}
