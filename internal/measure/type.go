// Package measure names what an engine can be asked about a partition, and holds the answers.
// It knows neither rule kinds nor engines.
package measure

import "fmt"

// Class is a family of column types that behave alike on every engine.
type Class string

// The classes. Their words are also the type names of contracts.
const (
	Integer   Class = "integer"
	Decimal   Class = "decimal"
	Float     Class = "float"
	Text      Class = "string"
	Boolean   Class = "boolean"
	Date      Class = "date"
	Time      Class = "time"
	Timestamp Class = "timestamp"   // a wall clock, read in the project's zone
	Instant   Class = "timestamptz" // a timestamp with a zone
	UUID      Class = "uuid"
	Other     Class = "other" // compared by its text
)

// AnyScale is the scale of a decimal that declares none.
const AnyScale = -1

// Type is a column's type.
type Type struct {
	Class Class
	// Bits is the width of an integer or float.
	Bits     int
	Unsigned bool
	// Precision and Scale are a decimal's digits in all, and after the point.
	Precision, Scale int
	// NaN is set where a value can be NaN or infinite.
	NaN bool
	// Encoded marks text that is stored as something else, such as an enum.
	Encoded bool
	// Binary marks bytes that are not text. Element is the type of an array's elements. Both are of the class Other.
	Binary  bool
	Element *Type
	// Native is the engine's own name for the type.
	Native string
}

// Types of computed values.
var (
	BigInt  = Type{Class: Integer, Bits: 64}
	Double  = Type{Class: Float, Bits: 64, NaN: true}
	Varchar = Type{Class: Text}
)

// Numeric reports whether values are numbers.
func (t Type) Numeric() bool { return t.Exact() || t.Class == Float }

// Exact reports whether values are integers or decimals.
func (t Type) Exact() bool { return t.Class == Integer || t.Class == Decimal }

// Dated reports whether values are points on the calendar.
func (t Type) Dated() bool { return t.Class == Date || t.Class == Timestamp || t.Class == Instant }

// Ordered reports whether values map to a Number: times count seconds.
func (t Type) Ordered() bool { return t.Numeric() || t.Dated() || t.Class == Time }

// String names the type alike on every engine.
func (t Type) String() string {
	switch {
	case t.Class == Integer && t.Unsigned:
		return fmt.Sprintf("uint%d", t.Bits)
	case t.Class == Integer:
		return fmt.Sprintf("int%d", t.Bits)
	case t.Class == Float:
		return fmt.Sprintf("float%d", t.Bits)
	case t.Class == Decimal && t.Scale != AnyScale:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Class == Other:
		return t.Native
	default:
		return string(t.Class)
	}
}

// Column is a column in the catalogue.
type Column struct {
	Name string
	Type Type
	// Remark follows a complaint about the type, where the type was inferred.
	Remark string `json:"-"`
}

// Expr refers to the column.
func (c Column) Expr() Expr { return Node("column", c.Name, c.Type) }

// Relation is a table, view, query or set of files, as the catalogue describes it.
type Relation struct {
	From    Expr
	Columns []Column
	// Columnar is set where a query costs only as much as the columns that it reads, and a count next to nothing.
	// Elsewhere each query is a whole pass.
	Columnar bool
}
