package measure

import (
	"fmt"
	"strings"
)

// Kind is what a measure computes. Every kind leaves NULL values out.
type Kind string

// The kinds that rules ask for.
const (
	// Count counts the rows where Of[0] holds, or all of them without it.
	Count  Kind = "count"
	Sum    Kind = "sum"
	Min    Kind = "min"
	Max    Kind = "max"
	Stddev Kind = "stddev"
	// Quantile interpolates at the fraction P.
	Quantile Kind = "quantile"
	// Distinct counts the different keys, and Duplicates the rows that repeat an earlier row's key.
	// A key with a NULL part counts for neither.
	Distinct   Kind = "distinct"
	Duplicates Kind = "duplicates"
	// Frequencies counts the rows of the Limit most frequent values of Of[0]; ties go to the lesser value.
	Frequencies Kind = "frequencies"
	// Histogram groups the floats Of[0] by the keys Of[1:], and gives Buckets in order.
	Histogram Kind = "histogram"
	// Straddlers counts the values of Of[0] that occur with more than one value of Of[1].
	Straddlers Kind = "straddlers"
	// Overlaps counts the values of Of[0] that each pair of values of Of[1] shares. NullKey joins the pair.
	Overlaps Kind = "overlaps"
	// Aggregate is a user's aggregate expression, and Select a user's query for one number.
	Aggregate Kind = "aggregate"
	Select    Kind = "select"
	// Bytes is the size of the whole table in storage.
	Bytes Kind = "bytes"
)

// MaxGroups is the most groups that By may give in one partition.
const MaxGroups = 100_000

// Measure is one question about a slice of a table.
type Measure struct {
	Kind Kind
	Of   []Expr
	// Where narrows the rows, and By groups them. Either may be absent.
	Where, By Expr
	// Weight, an integer, is summed in place of counting rows by Frequencies and Histogram. It may be absent.
	Weight Expr
	P      Number
	Limit  int
}

// Of is the measure of the kind on the expressions.
func Of(kind Kind, of ...Expr) Measure { return Measure{Kind: kind, Of: of} }

// Rows counts every row.
func Rows() Measure { return Of(Count) }

// CountOf counts the rows where the condition holds.
func CountOf(condition Expr) Measure {
	if condition.IsZero() {
		return Rows()
	}
	return Of(Count, condition)
}

// Like is another measure on the same rows and groups.
func (m Measure) Like(other Measure) Measure {
	other.Where, other.By = m.Where, m.By
	return other
}

// Key is equal for equal measures.
func (m Measure) Key() string { return m.spell(Expr.Key) }

// Family is equal for measures that differ only in their Varying parts.
func (m Measure) Family() string { return m.spell(Expr.Family) }

func (m Measure) spell(word func(Expr) string) string {
	var b strings.Builder
	b.WriteString(spell(string(m.Kind), m.Of, word))
	b.WriteString(word(m.Where))
	b.WriteByte('/')
	b.WriteString(word(m.By))
	if !m.Weight.IsZero() {
		b.WriteString("*" + word(m.Weight))
	}
	if !m.P.IsNull() || m.Limit != 0 {
		fmt.Fprintf(&b, "/%s/%d", m.P, m.Limit)
	}
	return b.String()
}

// Whole is the key of the only group of a measure without By.
const Whole = ""

// Groups holds a number for each group that has rows.
type Groups map[string]Number

// Bucket is a span of values and the number of rows in it.
type Bucket struct {
	Min, Max float64
	Count    int64
}

// Value is a measure's answer.
type Value struct {
	Groups  Groups
	Buckets []Bucket
}

// Single is the value of a measure without By.
func Single(n Number) Value { return Value{Groups: Groups{Whole: n}} }

// Number is the answer of a measure without By.
func (v Value) Number() Number { return v.Groups[Whole] }

// Count is the answer of a count without By.
func (v Value) Count() int64 { return v.Number().Int64() }
