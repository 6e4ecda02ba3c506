package measure

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Number is a measured value: NULL (the zero Number), an exact fraction, or a float, which may be NaN or
// infinite. Arithmetic is exact, and a result that a float went into counts as a float.
type Number struct {
	rat     *big.Rat
	special float64 // NaN or an infinity, when rat is nil
	float   bool
}

// floatTolerance is the relative gap within which floats are equal: their sums differ from run to run.
var floatTolerance = Ratio(1, 1e9)

// maxExponent keeps a typed number such as 1e999999999 from filling the memory.
const maxExponent = 400

// Exact wraps a fraction, which must not change afterwards.
func Exact(r *big.Rat) Number { return Number{rat: r} }

// Int is an exact integer.
func Int(n int64) Number { return Exact(new(big.Rat).SetInt64(n)) }

// Ratio is a / b, exactly.
func Ratio(a, b int64) Number { return Int(a).Div(Int(b)) }

// FromFloat is the float as the shortest decimal that denotes it, so that 0.1 equals a typed 0.1.
func FromFloat(f float64) Number { return fromFloat(f, 64) }

func fromFloat(f float64, bits int) Number {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Number{special: f, float: true}
	}
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, bits))
	return Number{rat: r, float: true}
}

// NaN is the float that is not a number.
func NaN() Number { return FromFloat(math.NaN()) }

// ParseNumber reads a decimal number exactly, or NaN or an infinity.
func ParseNumber(text string) (Number, error) {
	f, err := strconv.ParseFloat(text, 64)
	if err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
		return FromFloat(f), nil
	}
	if _, exponent, found := strings.Cut(strings.ToLower(text), "e"); found && err == nil {
		if e, _ := strconv.Atoi(exponent); e < -maxExponent || e > maxExponent {
			err = strconv.ErrRange
		}
	}
	if err == nil && !strings.ContainsAny(text, "xXpP") {
		if r, ok := new(big.Rat).SetString(text); ok {
			return Exact(r), nil
		}
	}
	return Number{}, fmt.Errorf("%q is not a number", text)
}

// IsNull reports whether there is no value.
func (n Number) IsNull() bool { return n.rat == nil && !n.float }

// IsNaN reports whether the value is NaN.
func (n Number) IsNaN() bool { return math.IsNaN(n.special) }

// Defined reports whether the value can be compared: it is neither NULL nor NaN.
func (n Number) Defined() bool { return !n.IsNull() && !n.IsNaN() }

// Finite reports whether the value is an ordinary number.
func (n Number) Finite() bool { return n.rat != nil }

// Float64 is the nearest float, and NaN for NULL.
func (n Number) Float64() float64 {
	if n.IsNull() {
		return math.NaN()
	}
	if n.rat == nil {
		return n.special
	}
	f, _ := n.rat.Float64()
	return f
}

// Pointer is the value for JSON: nil unless it is finite.
func (n Number) Pointer() *float64 {
	if f := n.Float64(); !math.IsNaN(f) && !math.IsInf(f, 0) {
		return &f
	}
	return nil
}

// Int64 is a count's value, and 0 for NULL.
func (n Number) Int64() int64 {
	if n.rat == nil {
		return 0
	}
	return n.Floor().rat.Num().Int64()
}

// Rat is the fraction, which must not be changed, or nil unless the value is finite.
func (n Number) Rat() *big.Rat { return n.rat }

// AsFloat32 is the nearest 32-bit float, as the decimal that was stored in it.
func (n Number) AsFloat32() Number {
	if n.IsNull() {
		return n
	}
	return fromFloat(float64(float32(n.Float64())), 32)
}

func (n Number) combine(m Number, exact func(z, x, y *big.Rat) *big.Rat, loose func(x, y float64) float64) Number {
	switch {
	case n.IsNull() || m.IsNull():
		return Number{}
	case n.rat == nil || m.rat == nil:
		return FromFloat(loose(n.Float64(), m.Float64()))
	default:
		return Number{rat: exact(new(big.Rat), n.rat, m.rat), float: n.float || m.float}
	}
}

// Add is n + m.
func (n Number) Add(m Number) Number {
	return n.combine(m, (*big.Rat).Add, func(x, y float64) float64 { return x + y })
}

// Sub is n - m.
func (n Number) Sub(m Number) Number { return n.Add(m.Neg()) }

// Mul is n × m.
func (n Number) Mul(m Number) Number {
	return n.combine(m, (*big.Rat).Mul, func(x, y float64) float64 { return x * y })
}

// Div is n / m, and NULL when m is 0.
func (n Number) Div(m Number) Number {
	if m.rat != nil && m.rat.Sign() == 0 {
		return Number{}
	}
	return n.combine(m, (*big.Rat).Quo, func(x, y float64) float64 { return x / y })
}

// Neg is -n.
func (n Number) Neg() Number { return n.Mul(Int(-1)) }

// Abs is n without its sign.
func (n Number) Abs() Number {
	if n.Sign() < 0 {
		return n.Neg()
	}
	return n
}

// Floor is the greatest integer at or below n.
func (n Number) Floor() Number {
	if n.rat == nil || n.rat.IsInt() {
		return n
	}
	return Exact(new(big.Rat).SetInt(new(big.Int).Div(n.rat.Num(), n.rat.Denom())))
}

// Sign is -1, 0 or 1, and 0 where the value is not Defined.
func (n Number) Sign() int {
	switch {
	case n.rat != nil:
		return n.rat.Sign()
	case n.special > 0:
		return 1
	case n.special < 0:
		return -1
	default:
		return 0
	}
}

// Cmp orders two Defined numbers exactly.
func (n Number) Cmp(m Number) int {
	if n.rat != nil && m.rat != nil {
		return n.rat.Cmp(m.rat)
	}
	return n.Sub(m).Sign()
}

// Compare is Cmp for verdicts: where a float is involved, numbers within a relative 1e-9 are equal.
func (n Number) Compare(m Number) int {
	if (n.float || m.float) && n.rat != nil && m.rat != nil {
		gap := n.Sub(m).Abs()
		if gap.Cmp(n.Abs().Mul(floatTolerance)) <= 0 || gap.Cmp(m.Abs().Mul(floatTolerance)) <= 0 {
			return 0
		}
	}
	return n.Cmp(m)
}

// String spells the value in full where a decimal can, and otherwise as the nearest float.
func (n Number) String() string {
	if n.IsNull() {
		return "NULL"
	}
	if n.rat != nil && !n.float {
		if digits, exact := n.rat.FloatPrec(); exact {
			return n.rat.FloatString(digits)
		}
	}
	f := n.Float64()
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// Beyond64 is the value in full if it is exact and a float64 loses digits of it, and otherwise empty.
func (n Number) Beyond64() string {
	if full := n.String(); n.rat != nil && !n.float && FromFloat(n.Float64()).String() != full {
		return full
	}
	return ""
}

// MarshalText stores the value without loss: a fraction, with ~ before it if it is a float.
func (n Number) MarshalText() ([]byte, error) {
	text := n.String()
	if n.rat != nil {
		text = n.rat.RatString()
	}
	if n.float {
		text = "~" + text
	}
	return []byte(text), nil
}

// UnmarshalText reads what MarshalText stored.
func (n *Number) UnmarshalText(stored []byte) (err error) {
	text, float := strings.CutPrefix(string(stored), "~")
	if r, ok := new(big.Rat).SetString(text); ok {
		*n = Number{rat: r, float: float}
	} else if *n = (Number{}); text != "NULL" {
		*n, err = ParseNumber(text)
	}
	return err
}
