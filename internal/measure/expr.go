package measure

import (
	"slices"
	"strconv"
	"strings"
)

// Expr is an immutable piece of SQL that belongs to no engine. Op names the template that renders it.
// The zero Expr is absent: as a filter it lets every row through.
type Expr struct {
	Op   string
	Text string
	Type Type
	Args []Expr

	key, family string
}

// Ops that the planner looks for.
const (
	OpVarying = "varying"
	OpMatches = "matches"
	OpNotIn   = "not_in"
	OpAbsent  = "absent"
	OpUserSQL = "user_sql"
)

// Node builds an expression.
func Node(op, text string, typ Type, args ...Expr) Expr {
	e := Expr{Op: op, Text: text, Type: typ, Args: args}
	head := op + strconv.Quote(text) + string(typ.Class) + strconv.Itoa(typ.Scale)
	e.key = spell(head, args, Expr.Key)
	switch {
	case op == OpVarying:
		e.family = head
	case slices.ContainsFunc(args, Expr.Varies):
		e.family = spell(head, args, Expr.Family)
	}
	return e
}

func spell(head string, args []Expr, word func(Expr) string) string {
	var b strings.Builder
	b.WriteString(head)
	b.WriteByte('(')
	for _, arg := range args {
		b.WriteString(word(arg))
		b.WriteByte(',')
	}
	b.WriteByte(')')
	return b.String()
}

// IsZero reports whether the expression is absent.
func (e Expr) IsZero() bool { return e.Op == "" }

// Key is equal for equal expressions.
func (e Expr) Key() string { return e.key }

// Varies reports whether the expression holds a Varying part.
func (e Expr) Varies() bool { return e.family != "" }

// Family is equal for expressions that differ only in their Varying parts.
func (e Expr) Family() string {
	if e.Varies() {
		return e.family
	}
	return e.key
}

// Find returns every part of the expression that has the op.
func (e Expr) Find(op string) []Expr {
	if e.Op == op {
		return []Expr{e}
	}
	var found []Expr
	for _, arg := range e.Args {
		found = append(found, arg.Find(op)...)
	}
	return found
}

// Has reports whether any part of the expression has the op.
func (e Expr) Has(op string) bool { return len(e.Find(op)) > 0 }

// Varying marks a part that differs from one partition to the next, such as the scheduled time.
// The planner can then still measure many partitions in one query.
func Varying(e Expr) Expr { return Node(OpVarying, "", e.Type, e) }

// UserSQL is an expression that a user wrote.
func UserSQL(sql string) Expr {
	if sql == "" {
		return Expr{}
	}
	return Node(OpUserSQL, sql, Type{})
}

// When is the value where the condition holds, and NULL elsewhere. It guards the value from the other rows.
func When(condition, value Expr) Expr {
	if condition.IsZero() {
		return value
	}
	return Node("when", "", value.Type, condition, value)
}

// Case takes conditions and values in turn, and then an optional value for the rest.
func Case(args ...Expr) Expr { return Node("case", "", args[1].Type, args...) }

// AsText is the value as plain text, compared byte by byte.
func AsText(e Expr) Expr {
	if e.Op == "as_text" {
		return e
	}
	return Node("as_text", "", Varchar, e)
}

// AsFloat is the value as a 64-bit float. Times count seconds.
func AsFloat(e Expr) Expr {
	switch {
	case e.Type.Class == Float && e.Type.Bits == 64:
		return e
	case e.Type.Ordered() && !e.Type.Numeric():
		return Arithmetic(AsFloat(Micros(e)), "/", FloatLiteral(1e6))
	default:
		return Node("as_float", "", Type{Class: Float, Bits: 64, NaN: e.Type.NaN}, e)
	}
}

// AsDecimal is an integer or decimal with a scale that loses none of its digits.
func AsDecimal(e Expr, scale int) Expr {
	return Node("as_decimal", "", Type{Class: Decimal, Precision: 38, Scale: max(scale, 0)}, e)
}

// AsKey is the value in a form that groups and compares alike on every engine.
func AsKey(e Expr) Expr {
	switch e.Type.Class {
	case Text, Other:
		return AsText(e)
	case Float:
		return Node("float_key", "", e.Type, e)
	default:
		return e
	}
}

// AsInstant reads a date or a wall clock in the zone.
func AsInstant(e Expr, zone string) Expr {
	if e.Type.Class == Instant {
		return e
	}
	return Node("as_instant", zone, Type{Class: Instant}, e)
}

// AsWallClock is what a clock in the zone shows at an instant. Dates and wall clocks stay as they are.
func AsWallClock(e Expr, zone string) Expr {
	if e.Type.Class != Instant {
		return e
	}
	return Node("as_wall_clock", zone, Type{Class: Timestamp}, e)
}

// Micros counts microseconds since 1970, or since midnight for a time of day. Wall clocks are read as UTC.
func Micros(e Expr) Expr { return Node("micros", "", BigInt, e) }

// Widen makes room for exact arithmetic on an integer or decimal.
func Widen(e Expr) Expr { return Node("widen", "", e.Type, e) }

// Arithmetic applies + - * or /. Divide floats only: engines disagree on integers.
func Arithmetic(a Expr, operator string, b Expr) Expr {
	typ := a.Type
	typ.NaN = a.Type.NaN || b.Type.NaN
	return Node("binary", operator, typ, a, b)
}

// Call applies a function that every engine spells alike, such as abs, floor or greatest.
func Call(name string, args ...Expr) Expr { return Node("call", name, args[0].Type, args...) }

// Length counts the characters of a value's text.
func Length(e Expr) Expr { return Node("length", "", BigInt, AsText(e)) }

// List groups expressions as one argument.
func List(items ...Expr) Expr { return Node("list", "", Type{}, items...) }
