package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"dqgate/internal/result"
)

func TestAxesHaveRoundTicks(t *testing.T) {
	for values, want := range map[span][]string{
		{0, 0}:             {"0", "0.5", "1"},
		{3, 97}:            {"0", "50", "100"},
		{-38, 10}:          {"-40", "-20", "0", "20"},
		{1000000, 1000003}: {"1,000,000", "1,000,001", "1,000,002", "1,000,003"},
	} {
		if _, ticks := values.rounded(); !slices.Equal(labels(ticks, unitFormats("")), want) {
			t.Errorf("%v: got %v, want %v", values, labels(ticks, unitFormats("")), want)
		}
	}
}

func TestAValueIsDrawnOnItsSideOfTheLimit(t *testing.T) {
	limit := &result.Band{High: new(50.0)}
	svg := string(Series{Height: 100, Points: []Point{{Value: new(0.0), Fail: limit}, {Value: new(100.0), Fail: limit}}}.SVG())
	for _, want := range []string{`class="line" d="M25.00 100.0L75.00 0.0"`, `class="limit fail" d="M0.00 50.0L50.00 50.0L50.00 50.0L100.00 50.0"`} {
		if !strings.Contains(svg, want) {
			t.Errorf("%s is missing from %s", want, svg)
		}
	}
}

func TestAnyFiniteValuesCanBeDrawn(t *testing.T) {
	extremes := []float64{0, 1, -1, 1e9 + 0.01, 1e9, math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64}
	for _, a := range extremes {
		for _, b := range extremes {
			band := &result.Band{Low: new(min(a, b)), High: new(max(a, b))}
			curve := [][3]float64{{*band.Low, *band.High, 1}}
			svg := string(Series{Height: 100, Shaded: true, Points: []Point{{Value: &a, Fail: band}, {}, {Value: &b}}}.SVG() +
				Gauge(result.Result{Value: &a, FailOutside: band}) + Spark([]*float64{&a, nil, &b}, 3, 0) +
				Curves(&result.Drift{Curve: curve, BaselineCurve: curve}))
			if strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
				t.Errorf("%g and %g give %s", a, b, svg)
			}
		}
	}
}
