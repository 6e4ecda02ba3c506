package yamlfile

import (
	"encoding"
	"reflect"
	"strings"
	"sync"
)

// field is one key of a struct, as its tags describe it:
//
//	yaml:"name"      the key; a field without one is not read, and an embedded struct adds its own keys
//	doc:"…"          its description for editors
//	enum:"a,b"       the words that it, or each of its elements, may be
//	required:"true"  it must be given
//	short:"true"     a single value given in place of the whole struct is this key's
type field struct {
	name, doc       string
	enum            []string
	required, short bool
	index           []int
	typ             reflect.Type
}

var fieldCache sync.Map // reflect.Type to []field

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		if name == "" || name == "-" || !f.IsExported() {
			continue
		}
		fields = append(fields, field{
			name: name, doc: f.Tag.Get("doc"), index: f.Index, typ: f.Type,
			enum:     strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
			required: f.Tag.Get("required") == "true", short: f.Tag.Get("short") == "true",
		})
	}
	fieldCache.Store(t, fields)
	return fields
}

// readsText reports whether a type parses itself from a scalar.
func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}
