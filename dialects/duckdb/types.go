package duckdb

import (
	"fmt"
	"strings"

	"dqgate/internal/measure"
)

var integerBits = map[string]int{"TINYINT": 8, "SMALLINT": 16, "INTEGER": 32, "BIGINT": 64, "HUGEINT": 128}

var classes = map[string]measure.Class{
	"VARCHAR": measure.Text, "BOOLEAN": measure.Boolean, "UUID": measure.UUID, "DATE": measure.Date, "TIME": measure.Time,
	"TIMESTAMP": measure.Timestamp, "TIMESTAMP_S": measure.Timestamp, "TIMESTAMP_MS": measure.Timestamp,
	"TIMESTAMP_NS": measure.Timestamp, "TIMESTAMP WITH TIME ZONE": measure.Instant,
}

func typeOf(native string) measure.Type {
	typ := measure.Type{Class: measure.Other, Native: native}
	signed := strings.TrimPrefix(native, "U")
	switch {
	case classes[native] != "":
		typ.Class = classes[native]
	case integerBits[signed] != 0:
		typ.Class, typ.Bits, typ.Unsigned = measure.Integer, integerBits[signed], signed != native
	case native == "FLOAT":
		typ.Class, typ.Bits, typ.NaN = measure.Float, 32, true
	case native == "DOUBLE":
		typ.Class, typ.Bits, typ.NaN = measure.Float, 64, true
	case native == "BLOB":
		typ.Binary = true
	case strings.HasSuffix(native, "]"):
		typ.Element = new(typeOf(native[:strings.LastIndex(native, "[")]))
	case !strings.HasSuffix(native, ")"):
	case strings.HasPrefix(native, "ENUM("):
		typ.Class, typ.Encoded = measure.Text, true
	default:
		if _, err := fmt.Sscanf(native, "DECIMAL(%d,%d)", &typ.Precision, &typ.Scale); err == nil {
			typ.Class = measure.Decimal
		}
	}
	return typ
}
