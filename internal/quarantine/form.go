package quarantine

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"uuid"

	"github.com/parquet-go/parquet-go"

	"dqgate/internal/measure"
)

// form is one way to carry a column. The engine spells each value, since drivers round some and cannot read others.
type form struct {
	// sent is what the engine sends.
	sent measure.Expr
	node parquet.Node
	// parse reports false for a value that the node cannot hold exactly.
	parse func(text string) (parquet.Value, bool)
	// list is set where the text is a JSON array of texts, and node and parse are those of its elements.
	list bool
}

// column is written in the first of its forms that holds all of its values.
type column struct {
	name  string
	typ   measure.Type
	forms []form
}

func (c column) form() form { return c.forms[0] }

// spelled is the value as the engine writes it. Text is left as it is, since a cast would drop its padding.
func spelled(e measure.Expr) measure.Expr {
	switch e.Type.Class {
	case measure.Text:
		return e
	case measure.Instant:
		return measure.Node("utc_text", "", measure.Varchar, e)
	default:
		return measure.AsText(e)
	}
}

func csvForms(e measure.Expr) []form { return []form{{sent: spelled(e)}} }

// parquetForms go from the column's own type to text and bytes, which hold anything.
func parquetForms(e measure.Expr) []form {
	if e.Type.Binary {
		return []form{bytesForm(e)}
	}
	forms := typedForms(e.Type, spelled(e))
	if element := e.Type.Element; element != nil && element.Class != measure.Instant && !element.Encoded {
		for _, f := range typedForms(*element, measure.Node("element_texts", "", measure.Varchar, e)) {
			f.list = true
			forms = append(forms, f)
		}
	}
	if e.Type.Class != measure.Text {
		forms = append(forms, textForm(spelled(e)))
	}
	return append(forms, bytesForm(spelled(e)))
}

func textForm(sent measure.Expr) form {
	return form{sent: sent, node: parquet.String(), parse: func(text string) (parquet.Value, bool) {
		return parquet.ByteArrayValue([]byte(text)), utf8.ValidString(text)
	}}
}

func bytesForm(sent measure.Expr) form {
	return form{sent: sent, node: parquet.Leaf(parquet.ByteArrayType), parse: func(text string) (parquet.Value, bool) {
		return parquet.ByteArrayValue([]byte(text)), true
	}}
}

// maxPrecision is the widest decimal that readers keep exact. DuckDB reads a wider one as a float.
const maxPrecision = 38

// typedForms is empty for a type that Parquet lacks.
func typedForms(t measure.Type, sent measure.Expr) []form {
	one := func(node parquet.Node, parse func(string) (parquet.Value, bool)) []form {
		return []form{{sent: sent, node: node, parse: parse}}
	}
	switch {
	case t.Class == measure.Text:
		return []form{textForm(sent)}
	case t.Class == measure.Integer && t.Bits <= 64 && t.Unsigned:
		return one(parquet.Uint(t.Bits), func(text string) (parquet.Value, bool) {
			n, err := strconv.ParseUint(text, 10, t.Bits)
			return integer(int64(n), t.Bits), err == nil
		})
	case t.Class == measure.Integer && t.Bits <= 64:
		return one(parquet.Int(t.Bits), func(text string) (parquet.Value, bool) {
			n, err := strconv.ParseInt(text, 10, t.Bits)
			return integer(n, t.Bits), err == nil
		})
	case t.Class == measure.Float && t.Bits == 32:
		return one(parquet.Leaf(parquet.FloatType), func(text string) (parquet.Value, bool) {
			f, ok := parseFloat(text, 32)
			return parquet.FloatValue(float32(f)), ok
		})
	case t.Class == measure.Float:
		return one(parquet.Leaf(parquet.DoubleType), func(text string) (parquet.Value, bool) {
			f, ok := parseFloat(text, 64)
			return parquet.DoubleValue(f), ok
		})
	case t.Class == measure.Decimal && t.Scale != measure.AnyScale && t.Scale <= t.Precision && t.Precision <= maxPrecision:
		return one(decimal(t))
	case t.Class == measure.Boolean:
		return one(parquet.Leaf(parquet.BooleanType), func(text string) (parquet.Value, bool) {
			truth, err := strconv.ParseBool(text)
			return parquet.BooleanValue(truth), err == nil
		})
	case t.Class == measure.UUID:
		return one(parquet.UUID(), func(text string) (parquet.Value, bool) {
			id, err := uuid.Parse(text)
			return parquet.FixedLenByteArrayValue(id[:]), err == nil
		})
	case t.Class == measure.Date:
		return one(parquet.Date(), func(text string) (parquet.Value, bool) {
			at, err := time.Parse(time.DateOnly, text)
			return parquet.Int32Value(int32(at.Unix() / (24 * 60 * 60))), err == nil
		})
	case t.Class == measure.Time:
		return one(parquet.TimeAdjusted(parquet.Microsecond, false), func(text string) (parquet.Value, bool) {
			return parseMicros(time.DateTime, "1970-01-01 "+text)
		})
	case t.Dated():
		return timestampForms(t.Class == measure.Instant, sent)
	default:
		return nil
	}
}

func integer(n int64, bits int) parquet.Value {
	if bits <= 32 {
		return parquet.Int32Value(int32(n))
	}
	return parquet.Int64Value(n)
}

func parseFloat(text string, bits int) (float64, bool) {
	if text == "-nan" {
		text = "nan"
	}
	f, err := strconv.ParseFloat(text, bits)
	return f, err == nil
}

func decimal(t measure.Type) (parquet.Node, func(string) (parquet.Value, bool)) {
	unscaled := func(text string) string {
		whole, fraction, _ := strings.Cut(text, ".")
		if len(fraction) > t.Scale {
			return ""
		}
		return whole + fraction + strings.Repeat("0", t.Scale-len(fraction))
	}
	const int32Digits, int64Digits, width = 9, 18, 16
	if t.Precision <= int64Digits {
		bits, physical := 64, parquet.Int64Type
		if t.Precision <= int32Digits {
			bits, physical = 32, parquet.Int32Type
		}
		return parquet.Decimal(t.Scale, t.Precision, physical), func(text string) (parquet.Value, bool) {
			n, err := strconv.ParseInt(unscaled(text), 10, bits)
			return integer(n, bits), err == nil
		}
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), 8*width)
	return parquet.Decimal(t.Scale, t.Precision, parquet.FixedLenByteArrayType(width)), func(text string) (parquet.Value, bool) {
		n, ok := new(big.Int).SetString(unscaled(text), 10)
		if !ok || n.BitLen() >= 8*width {
			return parquet.Value{}, false
		}
		return parquet.FixedLenByteArrayValue(n.Mod(n, modulus).FillBytes(make([]byte, width))), true
	}
}

func timestampForms(instant bool, sent measure.Expr) []form {
	layout := time.DateTime
	if instant {
		layout += "+00"
	}
	return []form{
		{sent: sent, node: parquet.TimestampAdjusted(parquet.Microsecond, instant), parse: func(text string) (parquet.Value, bool) {
			return parseMicros(layout, text)
		}},
		{sent: sent, node: parquet.TimestampAdjusted(parquet.Nanosecond, instant), parse: func(text string) (parquet.Value, bool) {
			at, err := time.Parse(layout, text)
			return parquet.Int64Value(at.UnixNano()), err == nil && time.Unix(0, at.UnixNano()).Equal(at)
		}},
	}
}

func parseMicros(layout, text string) (parquet.Value, bool) {
	at, err := time.Parse(layout, text)
	return parquet.Int64Value(at.UnixMicro()), err == nil && at.Nanosecond()%1000 == 0
}

// elements reads a list form's text. The JSON decoder would mend broken UTF-8, and so change the value.
func elements(text string) (items []*string, ok bool) {
	ok = utf8.ValidString(text) && json.Unmarshal([]byte(text), &items) == nil
	return items, ok
}
