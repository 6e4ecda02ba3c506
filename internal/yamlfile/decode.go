package yamlfile

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Decode fills the value that target points to, as far as the node allows, and returns all that is wrong with it.
// A target of type *Node receives the node itself, to be decoded later.
func Decode(n *Node, target any) Problems {
	var d decoder
	d.decode(n, reflect.ValueOf(target).Elem(), place{name: "the file", key: n})
	return d.problems
}

// DecodeShared is Decode for several structs whose keys share one mapping. A key that two of them have goes to the first.
func DecodeShared(n *Node, name string, targets ...any) Problems {
	var d decoder
	var structs []reflect.Value
	for _, target := range targets {
		structs = append(structs, reflect.ValueOf(target).Elem())
	}
	if n.Kind != Invalid {
		d.object(n, place{name: name, key: n}, structs...)
	}
	return d.problems
}

// Sound reports whether nothing at or below the node was reported when its file was read.
func (n *Node) Sound() bool {
	return n.Kind != Invalid &&
		!slices.ContainsFunc(n.Items, func(item *Node) bool { return !item.Sound() }) &&
		!slices.ContainsFunc(n.Pairs, func(pair Pair) bool { return !pair.Value.Sound() })
}

type decoder struct{ problems Problems }

// place is the key that a value belongs to.
type place struct {
	name string
	key  *Node
	enum []string
}

func (d *decoder) complain(n *Node, message, hint string) {
	d.problems = append(d.problems, n.Problem(message, hint))
}

// misshapen reports a value of the wrong shape, or the slip on its line that explains it.
func (d *decoder) misshapen(n *Node, message, hint string) {
	if p, found := n.file.typoIn(n.line); found {
		d.problems = append(d.problems, p)
		return
	}
	d.complain(n, message, hint)
}

func (d *decoder) decode(n *Node, v reflect.Value, at place) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[*Node]():
		v.Set(reflect.ValueOf(n))
	case n.Kind == Invalid:
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.decode(n, v.Elem(), at)
	case n.Kind == Null && n.Text != "":
		d.complain(n, fmt.Sprintf("YAML reads %s as no value", n.Text), fmt.Sprintf("for the text, quote it: %q; else leave it out", n.Text))
	case readsText(v.Type()):
		d.scalar(n, v, at)
	case kind == reflect.Slice:
		d.list(n, v, at)
	case kind == reflect.Map && (n.Kind == Mapping || n.Kind == Null):
		d.entries(n, v, at)
	case kind == reflect.Map || kind == reflect.Struct:
		d.object(n, at, v)
	default:
		d.scalar(n, v, at)
	}
}

func (d *decoder) list(n *Node, v reflect.Value, at place) {
	items := n.Elements()
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if item.Kind == Null && item.Text == "" {
			d.complain(item, "an item of "+at.name+" is empty", `remove it; for empty text, quote it: ""`)
			continue
		}
		d.decode(item, v.Index(i), at)
	}
}

func (d *decoder) entries(n *Node, v reflect.Value, at place) {
	v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Pairs)))
	for _, pair := range n.Pairs {
		value := reflect.New(v.Type().Elem()).Elem()
		d.decode(pair.Value, value, place{keyName(pair.Key.Text), pair.Key, at.enum})
		v.SetMapIndex(reflect.ValueOf(pair.Key.Text).Convert(v.Type().Key()), value)
	}
}

// slot is a field of one struct value.
type slot struct {
	field
	value reflect.Value
}

func (d *decoder) object(n *Node, at place, structs ...reflect.Value) {
	var slots []slot
	for _, v := range structs {
		if v.Kind() == reflect.Struct {
			for _, f := range fieldsOf(v.Type()) {
				slots = append(slots, slot{f, v.FieldByIndex(f.index)})
			}
		}
	}
	short := slices.IndexFunc(slots, func(s slot) bool { return s.short })
	switch {
	case n.Kind == Mapping:
		d.keys(n, slots)
	case short >= 0:
		d.decode(n, slots[short].value, place{at.name, at.key, slots[short].enum})
	default:
		d.misshapen(n, fmt.Sprintf("%s takes keys with values, not %s", at.name, n.Kind), "")
	}
}

func (d *decoder) keys(n *Node, slots []slot) {
	given := make([]*Node, len(slots))
	var suggestions []string
	for _, pair := range n.Pairs {
		i := slices.IndexFunc(slots, func(s slot) bool { return strings.EqualFold(s.name, pair.Key.Text) })
		switch {
		case i < 0:
			suggestions = append(suggestions, d.unknownKey(pair, slots))
		case given[i] != nil:
			d.problems = append(d.problems, repeatedKey(pair.Key, given[i]))
		default:
			given[i] = pair.Key
			d.decode(pair.Value, slots[i].value, place{slots[i].name, pair.Key, slots[i].enum})
		}
	}
	for i, s := range slots {
		// A misspelt key is one mistake, not two.
		if s.required && given[i] == nil && !slices.Contains(suggestions, Suggest(s.name, []string{s.name})) {
			d.complain(n, s.name+" is missing", s.doc)
		}
	}
}

// unknownKey reports a key that has no slot, and returns the suggestion that it made.
func (d *decoder) unknownKey(pair Pair, slots []slot) (hint string) {
	var known []string
	for _, s := range slots {
		if !slices.Contains(known, s.name) {
			known = append(known, s.name)
		}
	}
	key := pair.Key
	hint = Suggest(key.Text, known)
	switch {
	case key.inFlow && pair.Value.Kind == Null && pair.Value.Text == "":
		d.misshapen(key, "this is not key: value", "within { }, a comma ends a value; put quotes around one that holds a comma, and [ ] around a list")
	case keyName(key.Text) != key.Text:
		d.misshapen(key, "unknown key", hint)
	default:
		d.complain(key, "unknown key "+key.Text, hint)
	}
	return hint
}

func (d *decoder) scalar(n *Node, v reflect.Value, at place) {
	switch {
	case n.Kind == Null:
		d.complain(at.key, at.name+" has no value", "give one, or remove the key")
		return
	case n.Kind == List && n.Text != "" && readsText(v.Type()): // an interval, [0, 10]
	case n.Kind != Scalar:
		hint := ""
		if n.Text != "" || n.inFlow {
			hint = "if the brackets are part of the value, put quotes around it"
		}
		d.complain(n, fmt.Sprintf("%s takes a single value, not %s", at.name, n.Kind), hint)
		return
	}
	text := n.Text
	if len(at.enum) > 0 {
		i := slices.IndexFunc(at.enum, func(word string) bool { return strings.EqualFold(word, text) })
		if i < 0 {
			d.complain(n, fmt.Sprintf("%s cannot be %q", at.name, text), Suggest(text, at.enum))
			return
		}
		text = at.enum[i]
	}
	if readsText(v.Type()) {
		if err := v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)); err != nil {
			hint := ""
			if n.inFlow && strings.Count(text, "(") > strings.Count(text, ")") {
				hint = "within { }, a comma ends a value; put quotes around one that holds a comma"
			}
			d.complain(n, at.name+": "+err.Error(), hint)
		}
	} else if want := setBasic(v, text); want != "" {
		d.complain(n, at.name+" must be "+want, "")
	}
}

// setBasic stores text in a string, bool or number. If it does not fit, it returns what would.
func setBasic(v reflect.Value, text string) (want string) {
	number := strings.ReplaceAll(text, "_", "")
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		i := slices.Index([]string{"true", "false", "yes", "no", "on", "off"}, strings.ToLower(text))
		if i < 0 {
			return "true or false"
		}
		v.SetBool(i%2 == 0)
	case v.CanInt():
		i, err := strconv.ParseInt(number, 10, v.Type().Bits())
		if err != nil {
			return "a whole number"
		}
		v.SetInt(i)
	case v.CanUint():
		u, err := strconv.ParseUint(number, 10, v.Type().Bits())
		if err != nil {
			return "a whole number, not below 0"
		}
		v.SetUint(u)
	case v.CanFloat():
		f, err := strconv.ParseFloat(number, v.Type().Bits())
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return "a number"
		}
		v.SetFloat(f)
	default:
		panic("yamlfile: cannot decode into " + v.Type().String())
	}
	return ""
}
