package measure

import (
	"math"
	"math/big"
	"strconv"
	"time"
)

// Literal is a constant of the type. The text is in the form that Type.Format gives; any text is safe
// for a class that is not a number or a boolean, since it is quoted.
func Literal(typ Type, text string) Expr { return Node("literal", text, typ) }

// IntLiteral is a 64-bit integer constant.
func IntLiteral(n int64) Expr { return Literal(BigInt, strconv.FormatInt(n, 10)) }

// FloatLiteral is a finite 64-bit float constant.
func FloatLiteral(f float64) Expr {
	return Literal(Type{Class: Float, Bits: 64}, strconv.FormatFloat(f, 'e', -1, 64))
}

// NumberLiteral is a constant that compares exactly with a column of the type, which can hold it.
func NumberLiteral(typ Type, n Number) Expr {
	if typ.Class != Float {
		return Literal(typ, typ.Format(n))
	}
	f := n.Float64()
	if typ.Bits == 32 && math.Abs(f) <= math.MaxFloat32 {
		f = float64(float32(f))
	}
	return FloatLiteral(max(-math.MaxFloat64, min(f, math.MaxFloat64)))
}

// CompareTo compares an ordered value with a finite limit, exactly. A limit that the type cannot hold,
// such as 0.5 for an integer, is moved to the neighbour that selects the same rows.
func CompareTo(e Expr, operator string, limit Number) Expr {
	if e.Type.Class == Time { // ClickHouse cannot send a time of day to another shard
		return CompareTo(Micros(e), operator, limit.Mul(Int(1e6)))
	}
	below, above := e.Type.neighbours(limit)
	always := NotNull(e)
	if bound, ok := e.Type.magnitude(); ok && (above.Cmp(bound) >= 0 || below.Cmp(bound.Neg()) <= 0) {
		if less := operator[0] == '<'; operator == "<>" || (operator != "=" && less == (limit.Sign() > 0)) {
			return always
		}
		return Never()
	}
	switch held := below.Cmp(above) == 0; {
	case held:
		return Compare(e, operator, NumberLiteral(e.Type, limit))
	case operator == "=":
		return Never()
	case operator == "<>":
		return always
	case operator[0] == '<':
		return Compare(e, "<=", NumberLiteral(e.Type, below))
	default:
		return Compare(e, ">=", NumberLiteral(e.Type, above))
	}
}

// Holds reports whether a column of the type can hold the number.
func (t Type) Holds(n Number) bool {
	below, above := t.neighbours(n)
	bound, bounded := t.magnitude()
	return below.Cmp(above) == 0 && (!bounded || n.Abs().Cmp(bound) < 0) && (!t.Unsigned || n.Sign() >= 0)
}

// neighbours are the nearest values of the type at or below, and at or above, the number.
func (t Type) neighbours(n Number) (below, above Number) {
	var step Number
	switch {
	case t.Class == Integer:
		step = Int(1)
	case t.Class == Decimal && t.Scale != AnyScale:
		step = Int(1).Div(power(10, t.Scale))
	case t.Class == Date:
		step = Int(int64(24 * time.Hour / time.Second))
	case t.Dated() || t.Class == Time:
		step = Ratio(1, 1e6)
	default:
		return n, n
	}
	steps := n.Div(step)
	return steps.Floor().Mul(step), steps.Neg().Floor().Neg().Mul(step)
}

// magnitude is a bound that no value of the type reaches.
func (t Type) magnitude() (Number, bool) {
	switch {
	case t.Class == Integer && t.Unsigned:
		return power(2, t.Bits), true
	case t.Class == Integer:
		return power(2, t.Bits-1).Add(Int(1)), true
	case t.Class == Decimal && t.Scale != AnyScale:
		return power(10, t.Precision-t.Scale), true
	default:
		return Number{}, false
	}
}

func power(base int64, exponent int) Number {
	if exponent < 0 {
		return Int(1).Div(power(base, -exponent))
	}
	return Exact(new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)))
}
