package partition

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Duration is elapsed time, written as 30m, 1h30m, 2d or 1w, or in ISO 8601 as PT30M or P1D. A day is 24 hours.
type Duration time.Duration

const oneDay = 24 * time.Hour

// ParseDuration reads a Duration.
func ParseDuration(s string) (Duration, error) {
	text := strings.ToLower(strings.Join(strings.Fields(s), " "))
	if _, bare := parseDecimal(text); bare {
		return 0, fmt.Errorf("%s needs a unit, as in %[1]ss, %[1]sm, %[1]sh or %[1]sd", text)
	}
	months := strings.Contains(s, "M") && text == strings.TrimLeft(text, "p") && !strings.ContainsAny(s, "HS")
	if iso, ok := strings.CutPrefix(text, "p"); ok {
		date, clock, _ := strings.Cut(iso, "t")
		text, months = date+clock, strings.ContainsAny(date, "ym")
	}
	if months {
		return 0, fmt.Errorf("%s reads as months or years, which vary in length; write days (30d) or minutes (30m, PT30M)", s)
	}
	total := new(big.Rat)
	for first := true; first || text != ""; first = false {
		afterNumber := strings.TrimLeft(text, digits+".")
		amount, isNumber := parseDecimal(text[:len(text)-len(afterNumber)])
		rest := strings.TrimLeft(afterNumber, " abcdefghijklmnopqrstuvwxyz")
		unit := durationUnit(strings.TrimSpace(afterNumber[:len(afterNumber)-len(rest)]))
		if !isNumber || unit == 0 {
			return 0, fmt.Errorf("%q is not a duration; write it as 90s, 30m, 1h30m, 2d, 1w or PT30M", s)
		}
		total.Add(total, amount.Mul(amount, big.NewRat(int64(unit), 1)))
		text = rest
	}
	if total.Cmp(big.NewRat(int64(maxYears*366*oneDay), 1)) > 0 {
		return 0, fmt.Errorf("%s is more than %d years", s, maxYears)
	}
	return Duration(new(big.Int).Quo(total.Num(), total.Denom()).Int64()), nil
}

func durationUnit(name string) time.Duration {
	switch name {
	case "ms":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return oneDay
	case "w", "week", "weeks":
		return 7 * oneDay
	}
	return 0
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// String returns the duration without its zero parts: 2d, 1h30m, 0.25s.
func (d Duration) String() string {
	if d == 0 {
		return "0s"
	}
	var b strings.Builder
	if d < 0 {
		b.WriteByte('-')
	}
	rest := time.Duration(d).Abs()
	for i, unit := range []time.Duration{oneDay, time.Hour, time.Minute} {
		if rest >= unit {
			fmt.Fprintf(&b, "%d%c", rest/unit, "dhm"[i])
			rest %= unit
		}
	}
	if rest > 0 {
		b.WriteString(strconv.FormatFloat(float64(rest)/float64(time.Second), 'f', -1, 64) + "s")
	}
	return b.String()
}
