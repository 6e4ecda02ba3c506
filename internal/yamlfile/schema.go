package yamlfile

import "reflect"

// Schema is a JSON Schema (draft 7), ready for encoding/json.
type Schema = map[string]any

// SchemaOf describes what DecodeShared accepts for the same targets. It leaves the type of a *Node open.
func SchemaOf(targets ...any) Schema {
	var fields []field
	for _, target := range targets {
		fields = append(fields, fieldsOf(reflect.TypeOf(target).Elem())...)
	}
	return objectSchema(fields)
}

func schemaOf(t reflect.Type, enum []string) Schema {
	zero := reflect.Zero(t)
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[*Node]():
		return Schema{}
	case kind == reflect.Pointer:
		return schemaOf(t.Elem(), enum)
	case len(enum) > 0 && (kind == reflect.String || readsText(t)):
		return Schema{"enum": enum}
	case readsText(t):
		return Schema{"type": []string{"string", "number", "boolean", "array"}}
	case kind == reflect.Slice:
		item := schemaOf(t.Elem(), enum)
		return Schema{"anyOf": []Schema{{"type": "array", "items": item}, item}}
	case kind == reflect.Map:
		return Schema{"type": "object", "additionalProperties": schemaOf(t.Elem(), enum)}
	case kind == reflect.Struct:
		return objectSchema(fieldsOf(t))
	case kind == reflect.Bool:
		return Schema{"type": "boolean"}
	case zero.CanInt() || zero.CanUint():
		return Schema{"type": "integer"}
	case zero.CanFloat():
		return Schema{"type": "number"}
	}
	return Schema{"type": []string{"string", "number", "boolean"}}
}

func objectSchema(fields []field) Schema {
	properties, required := Schema{}, []string{}
	var short Schema
	for _, f := range fields {
		if _, taken := properties[f.name]; taken {
			continue
		}
		property := schemaOf(f.typ, f.enum)
		if f.doc != "" {
			property["description"] = f.doc
		}
		if f.required {
			required = append(required, f.name)
		}
		if f.short {
			short = property
		}
		properties[f.name] = property
	}
	object := Schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	if short != nil {
		return Schema{"anyOf": []Schema{object, short}}
	}
	return object
}
