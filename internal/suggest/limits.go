package suggest

import (
	"math"
	"slices"
	"strconv"
)

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// suspects is how many of n partitions may be scattered incidents.
func suspects(n int) int {
	if n < 3 {
		return 0
	}
	return max(1, n/10)
}

// fence is the value beyond which the greatest few stand apart from the rest.
func fence(values []float64, few int) float64 {
	top := slices.Sorted(slices.Values(values))[len(values)-1-few]
	return top + max(2*(top-median(values)), math.Abs(top)/2)
}

// settledAfter is how many partitions a new level lasts before it counts as normal, as it does in the gate.
const settledAfter = 7

// usualPeak is the greatest of a series, oldest first, on normal days. It leaves out values that stand apart, if
// they are few, or if they form one episode.
func usualPeak(series []float64) float64 {
	n := len(series)
	if n == 0 {
		return 0
	}
	limit := fence(series, suspects(n))
	if strict := fence(series, n/4); strict < limit {
		var apart []int
		for i, value := range series {
			if value > strict {
				apart = append(apart, i)
			}
		}
		if len(apart) > 0 {
			first, last := apart[0], apart[len(apart)-1]
			if last-first < min(n/4, 2*len(apart)) && (last < n-1 || len(apart) < settledAfter) {
				limit = strict
			}
		}
	}
	return slices.Max(slices.DeleteFunc(slices.Clone(series), func(value float64) bool { return value > limit }))
}

// usualTrough is usualPeak for the least.
func usualTrough(series []float64) float64 {
	negated := make([]float64, len(series))
	for i, value := range series {
		negated[i] = -value
	}
	return -usualPeak(negated)
}

// roundUp is the least of 1, 2 or 5 times a power of ten that is not below x, which is positive.
func roundUp(x float64) float64 {
	exponent := strconv.Itoa(int(math.Floor(math.Log10(x))))
	for _, digits := range []string{"1", "2", "5", "10"} {
		if round, _ := strconv.ParseFloat(digits+"e"+exponent, 64); round >= x {
			return round
		}
	}
	return x
}

// roundShare rounds a share up to a percentage that a person would choose.
func roundShare(share float64) float64 {
	if share > 0.1 {
		return math.Ceil(share*20-1e-9) * 5
	}
	return roundUp(max(share*100, 0.01))
}

func number(x float64) string {
	if size := math.Abs(x); size >= 1e15 || size < 1e-6 {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// climbs reports whether a series keeps rising or falling, as a counter does.
func climbs(series []float64) bool {
	var up, down int
	for i := 1; i < len(series); i++ {
		if series[i] > series[i-1] {
			up++
		} else if series[i] < series[i-1] {
			down++
		}
	}
	return len(series) >= 3 && max(up, down)*100 >= (len(series)-1)*85
}
