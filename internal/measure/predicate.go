package measure

import "slices"

var truth = Type{Class: Boolean}

func predicate(op, text string, args ...Expr) Expr { return Node(op, text, truth, args...) }

// Never holds for no row.
func Never() Expr { return predicate("never", "") }

// And holds where all of its present parts do. With none it is absent.
func And(parts ...Expr) Expr { return junction("AND", parts) }

// Or holds where any of its present parts does. With none it never holds.
func Or(parts ...Expr) Expr {
	if e := junction("OR", parts); !e.IsZero() {
		return e
	}
	return Never()
}

func junction(word string, parts []Expr) Expr {
	parts = slices.DeleteFunc(slices.Clone(parts), Expr.IsZero)
	switch len(parts) {
	case 0:
		return Expr{}
	case 1:
		return parts[0]
	default:
		return predicate("junction", word, parts...)
	}
}

// Guarded holds where both do, and never evaluates the second, which may raise an error, without the first.
func Guarded(guard, condition Expr) Expr {
	if guard.IsZero() || !condition.Has(OpUserSQL) {
		return And(guard, condition)
	}
	return When(guard, condition)
}

// Not holds where the condition is false. NULL stays NULL.
func Not(condition Expr) Expr { return predicate("not", "", condition) }

// NotTrue holds where the condition is false or NULL.
func NotTrue(condition Expr) Expr { return predicate("not_true", "", condition) }

// IsNull holds where the value is NULL.
func IsNull(e Expr) Expr { return predicate("is_null", "", e) }

// OpNotNull is the op of NotNull on one value.
const OpNotNull = "not_null"

// NotNull holds where no value is NULL.
func NotNull(values ...Expr) Expr {
	parts := make([]Expr, len(values))
	for i, e := range values {
		parts[i] = predicate(OpNotNull, "", e)
	}
	return And(parts...)
}

// IsNaN holds where the value is NaN.
func IsNaN(e Expr) Expr { return predicate("is_nan", "", e) }

// IsFinite holds where the value is a number other than NaN or an infinity.
func IsFinite(e Expr) Expr { return predicate("is_finite", "", e) }

// Compare applies = <> < <= > or >=. Engines disagree on NaN: test for it apart.
func Compare(a Expr, operator string, b Expr) Expr { return predicate("binary", operator, a, b) }

// In holds where the value is one of the literals.
func In(e Expr, literals ...Expr) Expr { return predicate("in", "", e, List(literals...)) }

// NotIn holds where the value is neither NULL nor one of the literals.
func NotIn(e Expr, literals ...Expr) Expr { return predicate(OpNotIn, "", e, List(literals...)) }

// Matches holds where the whole text matches the RE2 pattern.
func Matches(e Expr, pattern string) Expr { return predicate(OpMatches, pattern, AsText(e)) }

// Absent holds where the key, which has no NULL part, is not among the parent's keys.
func Absent(key []Expr, parent Slice, parentKey []Expr, parentFilter Expr) Expr {
	return predicate(OpAbsent, "", List(key...), List(parentKey...), parent.From,
		And(parent.Filter(), parentFilter, NotNull(parentKey...)))
}

// The ops of Repeated and Straddling.
const (
	OpRepeated   = "repeated"
	OpStraddling = "straddling"
)

// Repeated holds for every row whose key occurs more than once among the filtered rows.
func Repeated(key []Expr, within Slice, filter Expr) Expr {
	return predicate(OpRepeated, "", List(key...), within.From, And(within.Filter(), filter, NotNull(key...)))
}

// Straddling holds for every row whose value occurs with more than one split among the filtered rows.
func Straddling(value, split Expr, within Slice, filter Expr) Expr {
	return predicate(OpStraddling, "", value, split, within.From, And(within.Filter(), filter, NotNull(value, split)))
}
