package rule

import (
	"encoding"
	"strings"
	"testing"
	"time"

	"dqgate/internal/measure"
)

func TestIntervals(t *testing.T) {
	for _, c := range []struct{ text, inside, outside string }{
		{"[0, 1e6)", "0 999999.5", "-0.1 1000000 NaN"},
		{"（0，1】", "1 0.5", "0"},
		{"≥ −5", "-5 Inf", "-5.1"},
		{"!= 0", "1 -1", "0 NaN"},
		{"24", "24", "24.000000000001"},
		{"<= 5%", "0.05", "0.051"},
		{"(-inf, inf)", "0 1e300", "Inf -Inf"},
		{"< 2 kW", "1", "2"},
	} {
		var iv Interval
		if err := iv.UnmarshalText([]byte(c.text)); err != nil {
			t.Errorf("%s: %v", c.text, err)
			continue
		}
		accepted, err := iv.in(measure.Double, time.UTC, measure.Int(1))
		for want, values := range map[bool]string{true: c.inside, false: c.outside} {
			for value := range strings.FieldsSeq(values) {
				if n, _ := measure.ParseNumber(value); err != nil || accepted.contain(n) != want {
					t.Errorf("%s holds %s: want %t (%v)", c.text, value, want, err)
				}
			}
		}
	}
}

func TestParsersRefuse(t *testing.T) {
	for parser, texts := range map[encoding.TextUnmarshaler][]string{
		new(Interval):     {"", "[1, 0]", "[1, 1)", "[0, 1,000]", "[0, 1", "> NaN", "> 1,000", "> 1 000", "[0, 2027-01-01]", "=> 5", "> 0 and < 5", "0..5", "1-5"},
		new(Metric):       {"", "mean(x)", "avg(a, b)", "row_count(x)", "rmse(y)", "p101(x)", "p(x)", "avg(x"},
		new(Threshold):    {"", "ten", "-1", "5%sigma", "inf", "NaN", "1,000"},
		new(Baseline):     {"", "0d", "-1d", "7", "7w", "last_", "tag:", "99999999d"},
		new(QuantileRule): {"", "p99", "avg <= 1", "p99 <="},
	} {
		for _, text := range texts {
			if parser.UnmarshalText([]byte(text)) == nil {
				t.Errorf("%T accepts %q", parser, text)
			}
		}
	}
}

func TestMetricColumns(t *testing.T) {
	for text, want := range map[string]string{
		"AVG( Order ID )": "Order ID", `rmse("a,b", c)`: "a,b|c", `max("a""b")`: `a"b`, "sum（金额）": "金额", "p99.9": "",
		"sum(金额（元）)": "金额（元）", "max(rate（％）)": "rate（％）", "rmse（预测，实际）": "预测|实际",
	} {
		var m Metric
		if err := m.UnmarshalText([]byte(text)); err != nil || strings.Join(m.columns, "|") != want {
			t.Errorf("%s: got %q, %v; want %s", text, m.columns, err, want)
		}
	}
}

// fuzzParser checks that whatever the parser accepts is sound.
func fuzzParser[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](f *testing.F, sound func(T) bool, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var parsed T
		if P(&parsed).UnmarshalText([]byte(text)) == nil && !sound(parsed) {
			t.Errorf("%q is read as %#v", text, parsed)
		}
	})
}

func FuzzInterval(f *testing.F) {
	fuzzParser(f, func(iv Interval) bool {
		for _, b := range iv.bounds {
			if !b.order().Defined() || opposites[b.operator] == "" {
				return false
			}
		}
		return !iv.IsZero()
	}, "[0, 1e6)", ">= 0", "[2027-01-01, inf)", "< 09:30", "[0, 2] kW", "5%", "(inf, inf)", "[")
}

func FuzzMetric(f *testing.F) {
	fuzzParser(f, func(m Metric) bool {
		return !m.IsZero() && m.fraction.Sign() >= 0 && m.fraction.Sub(measure.Int(1)).Sign() <= 0 && (!m.ofErrors() || len(m.columns) > 1)
	}, "row_count", "p99.9(x)", `chi2("a", b, c)`, "p.(", "avg(`a``)")
}

func FuzzThreshold(f *testing.F) {
	fuzzParser(f, func(t Threshold) bool { return t.value.Finite() && t.value.Sign() >= 0 && (!t.percent || !t.sigma) }, "5%", "3σ", "1e3", "-0", "%")
}

func FuzzBaseline(f *testing.F) {
	fuzzParser(f, func(b Baseline) bool { return b.tag != "" || (b.count >= 1 && b.count <= maxBaselineSteps) }, "7d", "last_30d", "tag: v1", "tag: ", "month_start", "İd")
}
