package suggest

import "testing"

func TestUsualPeakLeavesOutIncidentsButNotSeasons(t *testing.T) {
	for name, c := range map[string]struct {
		high []int
		want float64
	}{
		"scattered incidents":    {[]int{3, 20}, 2},
		"one long incident":      {[]int{10, 11, 12, 13, 14, 15}, 2},
		"every Sunday":           {[]int{6, 13, 20, 27}, 50},
		"a level that has stuck": {[]int{21, 22, 23, 24, 25, 26, 27}, 50},
	} {
		series := make([]float64, 28)
		for i := range series {
			series[i] = float64(1 + i%2)
		}
		for _, i := range c.high {
			series[i] = 50
		}
		if got := usualPeak(series); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestLimitsAreRound(t *testing.T) {
	for x, want := range map[float64]string{0.0003: "0.0005", 0.2: "0.2", 1: "1", 1000: "1000", 1001: "2000", 5.1e20: "1e+21"} {
		if got := number(roundUp(x)); got != want {
			t.Errorf("%v rounds to %s, want %s", x, got, want)
		}
	}
}
