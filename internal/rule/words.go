package rule

import (
	"math"
	"strconv"
	"strings"
	"time"

	"dqgate/internal/measure"
	"dqgate/internal/partition"
)

// spell writes a number for a message: in full if that is short, and otherwise to seven digits.
func spell(n measure.Number) string {
	text := n.String()
	if whole, fraction, ok := strings.Cut(text, "."); ok && len(fraction) > 6 && !strings.Contains(text, "e") {
		f := n.Float64()
		decimals := max(7-len(strings.TrimLeft(whole, "-")), 2)
		if math.Abs(f) < 1 {
			decimals = 5 - int(math.Floor(math.Log10(math.Abs(f))))
		}
		text = strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(f, 'f', decimals, 64), "0"), ".")
	}
	if !n.Finite() || strings.Contains(text, "e") {
		return text
	}
	end := strings.IndexByte(text+".", '.')
	for first := strings.IndexAny(text, "0123456789"); end-first > 3; {
		end -= 3
		text = text[:end] + "," + text[end:]
	}
	return text
}

func spellCount(n int64) string { return spell(measure.Int(n)) }

// spellAs writes a value of the type; times are shown in the zone.
func spellAs(n measure.Number, typ measure.Type, zone *time.Location) string {
	switch {
	case !n.Finite() || !typ.Ordered() || typ.Numeric():
		return spell(n)
	case typ.Class == measure.Instant:
		return typ.Moment(n, zone).Format("2006-01-02 15:04:05 MST")
	default:
		return typ.Format(n)
	}
}

// spellPercent keeps enough digits that a share is 0% or 100% only if it is exactly so.
func spellPercent(fraction measure.Number) string {
	percent := fraction.Float64() * 100
	for decimals := 2; ; decimals++ {
		text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(percent, 'f', decimals, 64), "0"), ".")
		if shown, _ := strconv.ParseFloat(text, 64); shown == percent || (shown != 0 && shown != 100) || decimals > 9 {
			return text + "%"
		}
	}
}

func spellSeconds(n measure.Number) string {
	if seconds := n.Float64(); math.Abs(seconds) < math.MaxInt64/1e9 {
		return partition.Duration(time.Duration(seconds * 1e9).Round(time.Millisecond)).String()
	}
	return spell(n) + "s"
}

// spellKey names a group.
func spellKey(key string) string {
	switch key {
	case measure.NullKey:
		return "NULL"
	case "", "NULL":
		return strconv.Quote(key)
	default:
		return key
	}
}

func plural(n int64, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
