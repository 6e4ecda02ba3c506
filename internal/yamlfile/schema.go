package yamlfile

import "reflect"

// Schema is a JSON Schema (draft 7), ready for encoding/json.
type Schema = map[string]any

// SchemaOf describes what Decode accepts for a type. It leaves the type of a *Node open.
func SchemaOf(t reflect.Type) Schema { return schemaOf(t, nil) }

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
		return objectSchema(t)
	case kind == reflect.Bool:
		return Schema{"type": "boolean"}
	case zero.CanInt() || zero.CanUint():
		return Schema{"type": "integer"}
	case zero.CanFloat():
		return Schema{"type": "number"}
	}
	return Schema{"type": []string{"string", "number", "boolean"}}
}

func objectSchema(t reflect.Type) Schema {
	properties, required := Schema{}, []string{}
	var short Schema
	for _, f := range fieldsOf(t) {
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
