package yamlfile

import (
	"regexp"
	"strings"
	"sync"
)

// Kind is the shape of a Node.
type Kind int

// The shapes.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
	// Invalid stands for a value that has been reported already.
	Invalid
)

func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "keys with values", "an invalid value"}[k]
}

// Node is a YAML value and its place, with aliases and merge keys resolved.
type Node struct {
	Kind Kind
	// Text is a scalar as it was typed, or the source of a list in brackets.
	Text  string
	Items []*Node
	Pairs []Pair

	file         *file
	line, column int
	inFlow       bool // within [] or {}
	size         int  // the nodes here and below, counting each use of an alias
}

// Pair is one entry of a mapping.
type Pair struct{ Key, Value *Node }

// Pair returns the entry for a key in any letter case, or a zero Pair. n may be nil.
func (n *Node) Pair(key string) (found Pair) {
	if n == nil {
		return found
	}
	for _, pair := range n.Pairs {
		if pair.Key.Text == key {
			return pair
		}
		if found.Key == nil && strings.EqualFold(pair.Key.Text, key) {
			found = pair
		}
	}
	return found
}

// Get returns the value of a key in any letter case, or nil. n may be nil.
func (n *Node) Get(key string) *Node { return n.Pair(key).Value }

// Elements returns the items of a list. Like Decode, it takes a single value as a list of one. n may be nil.
func (n *Node) Elements() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Nearest follows a path of keys joined by dots as far as it exists, to find the place for a complaint.
func (n *Node) Nearest(path string) *Node {
	for key := range strings.SplitSeq(path, ".") {
		next := n.Get(key)
		if next == nil {
			break
		}
		n = next
	}
	return n
}

// WithText returns a scalar at the node's place, for translating one form of file into another.
func (n *Node) WithText(text string) *Node {
	return &Node{Kind: Scalar, Text: text, file: n.file, line: n.line, column: n.column}
}

// With returns a mapping at the node's place, with the node's keys and this one. A nil value removes the key.
func (n *Node) With(key string, value *Node) *Node {
	mapping := &Node{Kind: Mapping, file: n.file, line: n.line, column: n.column}
	for _, pair := range n.Pairs {
		if !strings.EqualFold(pair.Key.Text, key) {
			mapping.Pairs = append(mapping.Pairs, pair)
		}
	}
	if value != nil {
		mapping.Pairs = append(mapping.Pairs, Pair{value.WithText(key), value})
	}
	return mapping
}

// Word returns the text of a key's value in lower case, or "" if it is absent or no scalar. n may be nil.
func (n *Node) Word(key string) string {
	if value := n.Get(key); value != nil && value.Kind == Scalar {
		return strings.ToLower(value.Text)
	}
	return ""
}

// Position returns where the node starts.
func (n *Node) Position() Position { return Position{n.file.name, n.line, n.column} }

// Problem returns a problem at the node.
func (n *Node) Problem(message, hint string) Problem {
	return n.file.problem(n.line, n.column, message, hint)
}

type file struct {
	name  string
	lines []string
}

func (f *file) text(line int) string {
	if line < 1 || line > len(f.lines) {
		return ""
	}
	return f.lines[line-1]
}

func (f *file) problem(line, column int, message, hint string) Problem {
	p := Problem{Position{f.name, line, column}, message, hint, f.text(line)}
	if credential().MatchString(p.Source) {
		p.Source = ""
	}
	return p
}

// credential matches an address with a login, and a setting that is named like a secret.
var credential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)//.*@|(password|passwd|pwd|secret|token)\w*["']?\s*[:=：]`)
})
