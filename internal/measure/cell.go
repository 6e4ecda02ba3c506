package measure

import (
	"fmt"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// NullKey is the key of the group whose value is NULL.
const NullKey = "\x00"

const (
	dateLayout  = "2006-01-02"
	clockLayout = "15:04:05.999999"
)

// Seconds is the moment as a column of the type holds it: a wall clock is read in the moment's own zone.
func (t Type) Seconds(at time.Time) Number {
	seconds := at.Unix()
	if t.Class != Instant {
		_, offset := at.Zone()
		seconds += int64(offset)
	}
	if t.Class == Time {
		hour, minute, second := at.Clock()
		seconds = int64(hour*3600 + minute*60 + second)
	}
	return Int(seconds).Add(Ratio(int64(at.Nanosecond()), 1e9))
}

// Moment undoes Seconds for a finite number.
func (t Type) Moment(n Number, zone *time.Location) time.Time {
	at := time.Unix(n.Int64(), n.Sub(n.Floor()).Mul(Int(1e9)).Int64()).UTC()
	if t.Class == Instant {
		return at.In(zone)
	}
	return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), zone)
}

// Format spells a value of the type alike for every engine. Instants are in UTC.
func (t Type) Format(n Number) string {
	switch {
	case !n.Finite() || !t.Ordered() || t.Numeric():
		return n.String()
	case t.Class == Date:
		return t.Moment(n, time.UTC).Format(dateLayout)
	case t.Class == Time:
		return t.Moment(n, time.UTC).Format(clockLayout)
	default:
		return t.Moment(n, time.UTC).Format(dateLayout + " " + clockLayout)
	}
}

// plain follows the pointers in which drivers wrap values that may be NULL.
func plain(cell any) any {
	if _, whole := cell.(*big.Int); whole {
		return cell
	}
	if v := reflect.ValueOf(cell); v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return nil
		}
		return plain(v.Elem().Interface())
	}
	return cell
}

// Number reads a driver's value of this type. The zero Type reads whatever number arrives.
func (t Type) Number(cell any) (Number, error) {
	switch v := plain(cell).(type) {
	case nil:
		return Number{}, nil
	case int64:
		return Int(v), nil
	case float32:
		return fromFloat(float64(v), 32), nil
	case float64:
		if t.Class == Float && t.Bits == 32 {
			return fromFloat(v, 32), nil
		}
		return FromFloat(v), nil
	case time.Time:
		return t.Seconds(v), nil
	case time.Duration:
		return Ratio(int64(v), int64(time.Second)), nil
	case big.Int:
		return Exact(new(big.Rat).SetInt(&v)), nil
	default:
		text := fmt.Sprint(v)
		if at, err := time.Parse(clockLayout, text); err == nil && t.Class == Time {
			return t.Seconds(at), nil
		}
		n, err := ParseNumber(text)
		if err != nil {
			return n, fmt.Errorf("the value is of type %T, not a number", v)
		}
		return n, nil
	}
}

// Key spells a driver's value of this type alike for every engine.
func (t Type) Key(cell any) string {
	cell = plain(cell)
	if cell == nil {
		return NullKey
	}
	if t.Ordered() {
		if n, err := t.Number(cell); err == nil {
			return t.Format(n)
		}
	}
	text := fmt.Sprint(cell)
	if bytes, ok := cell.([]byte); ok {
		text = string(bytes)
	}
	if !utf8.ValidString(text) || strings.Contains(text, NullKey) {
		return strconv.Quote(text)
	}
	return text
}

// Readable is the value in a form that Type.Key can spell, and that groups alike on every engine.
func Readable(e Expr) Expr {
	if e.Type.Class == UUID || e.Type.Class == Boolean {
		return AsText(e)
	}
	return AsKey(e)
}

// Float64 reads a driver's 64-bit float as it is.
func Float64(cell any) (float64, bool) {
	f, ok := plain(cell).(float64)
	return f, ok
}
