package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dqgate/internal/result"
)

// Absent stands for a value that was not measured.
const Absent = "-"

// Count formats a whole number with thousands separators.
func Count[N int | int64](n N) string { return thousands(strconv.FormatInt(int64(n), 10)) }

// Plural is a count with its noun, such as "1 row" or "2 queries".
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "ry"); ok {
		noun = stem + "rie"
	}
	return Count(n) + " " + noun + "s"
}

// Number formats a value to six significant digits, and never drops a digit before the point.
func Number(v float64) string { return significant(v, 6) }

// Short formats a value in a few characters, such as 1.25M, for grids and chart axes.
func Short(v float64) string {
	size := math.Abs(v)
	if size >= 1e15 || size != 0 && size < 1e-6 {
		return strconv.FormatFloat(v, 'g', 2, 64)
	}
	if size < 1e-3 {
		return significant(v, 1)
	}
	if size < 1e4 {
		return significant(v, 3)
	}
	scale := min(int(math.Log10(size/0.9995))/3, 4)
	return significant(v/math.Pow(1000, float64(scale)), 3) + "kMBT"[scale-1:scale]
}

// Percent formats a fraction. What is short of the whole never reads as 100%.
func Percent(fraction float64) string {
	text := significant(fraction*100, 4)
	if text == "100" && fraction < 1 {
		text = "99.99"
	}
	return text + "%"
}

// Score formats a q_score. It rounds down, so that a flawed table never reads 1.000 and one below a limit never reads as on it.
func Score(score *float64) string {
	if score == nil {
		return "not measured"
	}
	return strconv.FormatFloat(math.Floor(*score*1000+1e-10)/1000, 'f', 3, 64)
}

// Duration formats seconds in their two largest units, such as 85ms, 1.2s or 2h 5m.
func Duration(seconds float64) string {
	switch {
	case seconds < 0:
		return "-" + Duration(-seconds)
	case seconds == 0:
		return "0s"
	case seconds < 0.9995:
		return significant(seconds*1000, 2) + "ms"
	case seconds < 59.5:
		return significant(seconds, 2) + "s"
	}
	whole := int64(math.Round(seconds))
	amounts := []int64{whole / 86400, whole / 3600 % 24, whole / 60 % 60, whole % 60}
	i := slices.IndexFunc(amounts, func(n int64) bool { return n > 0 })
	text := fmt.Sprintf("%d%c", amounts[i], "dhms"[i])
	if amounts[i+1] > 0 {
		text += fmt.Sprintf(" %d%c", amounts[i+1], "dhms"[i+1])
	}
	return text
}

// Quantity formats a value in its unit.
func Quantity(v *float64, unit result.Unit) string {
	switch {
	case v == nil:
		return Absent
	case unit == result.Fraction:
		return Percent(*v)
	case unit == result.Seconds:
		return Duration(*v)
	default:
		return Number(*v)
	}
}

// Value formats a result's value. A rise from a baseline carries its plus sign.
func Value(r result.Result) string {
	if r.Exact != "" && r.Unit != result.Fraction && r.Unit != result.Seconds {
		return thousands(Clean(r.Exact))
	}
	return plus(r) + Quantity(r.Value, r.Unit)
}

// shortValue is Value for a narrow cell.
func shortValue(r result.Result) string {
	switch {
	case r.Value == nil || r.Unit == result.Seconds:
		return Value(r)
	case r.Unit == result.Fraction:
		return plus(r) + Short(math.Round(*r.Value*1e4)/100) + "%"
	default:
		return plus(r) + Short(*r.Value)
	}
}

func plus(r result.Result) string {
	if r.Observed != nil && r.Value != nil && *r.Value > 0 {
		return "+"
	}
	return ""
}

// PValue formats a p-value with its name.
func PValue(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return "p = " + significant(p, 3)
}

// Sparkline draws values as bars between their least and greatest. A nil value leaves a gap.
func Sparkline(values []*float64) string {
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v != nil {
			low, high = min(low, *v), max(high, *v)
		}
	}
	bars := []rune("▁▂▃▄▅▆▇█")
	line := make([]rune, len(values))
	for i, v := range values {
		switch span := high/2 - low/2; { // halves cannot overflow
		case v == nil:
			line[i] = ' '
		case span == 0:
			line[i] = bars[0]
		default:
			line[i] = bars[int(math.Round((*v/2-low/2)/span*7))]
		}
	}
	return string(line)
}

func significant(v float64, digits int) string {
	size := math.Abs(v)
	if size == 0 {
		return "0"
	}
	if !(size < 1e18 && size >= 1e-7) {
		return strconv.FormatFloat(v, 'g', digits, 64)
	}
	text := strconv.FormatFloat(v, 'f', max(0, digits-1-int(math.Floor(math.Log10(size)))), 64)
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return thousands(text)
}

// thousands puts separators into a plain decimal, and leaves other text, such as a date, as it is.
func thousands(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	digits := strings.TrimPrefix(whole, "-")
	if strings.Trim(digits, "0123456789") != "" {
		return number
	}
	for at := len(whole) - 3; at > len(whole)-len(digits); at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
