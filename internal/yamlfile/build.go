package yamlfile

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

// builder turns the parser's tree into Nodes. An alias shares its anchor's Node, so expansion is counted, not done.
type builder struct {
	file     *file
	anchors  map[string]*Node
	total    int
	problems Problems
}

func (b *builder) node(kind Kind, at *token.Token) *Node {
	return &Node{Kind: kind, file: b.file, line: at.Position.Line, column: at.Position.Column, size: 1}
}

func (b *builder) complain(at *token.Token, message, hint string) *Node {
	n := b.node(Invalid, at)
	b.problems = append(b.problems, n.Problem(message, hint))
	return n
}

func (n *Node) grow(child *Node) { n.size = min(n.size+child.size, MaxNodes+1) }

func (b *builder) build(source ast.Node, inFlow bool) *Node {
	switch source := source.(type) {
	case *ast.MappingNode:
		return b.mapping(source.Start, source.Values, source.IsFlowStyle, inFlow)
	case *ast.MappingValueNode:
		return b.mapping(source.Start, []*ast.MappingValueNode{source}, false, inFlow)
	case *ast.SequenceNode:
		return b.list(source)
	case *ast.MappingKeyNode:
		return b.build(source.Value, inFlow)
	case *ast.AnchorNode:
		n := b.build(source.Value, inFlow)
		b.anchors[source.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		if n, ok := b.anchors[source.Value.GetToken().Value]; ok {
			return n
		}
		return b.complain(source.Start, "this alias names no earlier anchor", `put quotes around a value that starts with *, as in "*_id"`)
	case *ast.TagNode:
		if !strings.HasPrefix(source.Start.Value, "!!") || source.Value == nil {
			return b.complain(source.Start, "a value that starts with ! needs quotes", `write it as in "!= 0"`)
		}
		return b.build(source.Value, inFlow)
	case *ast.LiteralNode:
		n := b.node(Scalar, source.Start)
		n.Text = source.Value.Value
		if strings.TrimSpace(n.Text) == "" {
			return b.complain(source.Start, "a value that starts with > or | needs quotes", `write it as in "> 0"`)
		}
		return n
	}
	return b.scalar(source, inFlow)
}

func (b *builder) scalar(source ast.Node, inFlow bool) *Node {
	t := source.GetToken()
	n := b.node(Scalar, t)
	n.Text, n.inFlow = t.Value, inFlow
	switch {
	case t.Type == token.ImplicitNullType:
		n.Kind, n.Text = Null, ""
	case source.Type() == ast.NullType:
		n.Kind = Null
	case t.Type == token.StringType:
		if message, hint := plainTypo(t.Value, inFlow); message != "" {
			return b.complain(t, message, hint)
		}
	}
	return n
}

func (b *builder) list(source *ast.SequenceNode) *Node {
	n := b.node(List, source.Start)
	for _, value := range source.Values {
		item := b.build(value, source.IsFlowStyle)
		n.Items = append(n.Items, item)
		n.grow(item)
	}
	if source.IsFlowStyle && source.End != nil {
		var text strings.Builder
		for t := source.Start; t != nil && t != source.End; t = t.Next {
			text.WriteString(t.Origin)
		}
		n.Text = strings.TrimSpace(text.String()) + "]"
	}
	return n
}

func (b *builder) mapping(start *token.Token, entries []*ast.MappingValueNode, braces, inFlow bool) *Node {
	if !braces && len(entries) > 0 {
		start = entries[0].Key.GetToken()
	}
	n := b.node(Mapping, start)
	n.inFlow = braces || inFlow
	keys := map[string]*Node{}
	var merged []Pair
	for _, entry := range entries {
		key, value := b.build(entry.Key, n.inFlow), b.build(entry.Value, n.inFlow)
		n.grow(value)
		switch first, repeated := keys[key.Text]; {
		case key.Kind == Invalid:
			n.Kind = Invalid
		case key.Kind == List || key.Kind == Mapping:
			n.Kind = b.complain(entry.Key.GetToken(), "a key must be a word", "put quotes around a value that holds brackets").Kind
		case entry.Key.IsMergeKey():
			merged = append(merged, b.mergedPairs(key, value)...)
		case repeated:
			b.problems = append(b.problems, repeatedKey(key, first))
		default:
			keys[key.Text] = key
			n.Pairs = append(n.Pairs, Pair{key, value})
		}
	}
	for _, pair := range merged {
		if n.size <= MaxNodes && keys[pair.Key.Text] == nil {
			keys[pair.Key.Text] = pair.Key
			n.Pairs = append(n.Pairs, pair)
		}
	}
	return n
}

func (b *builder) mergedPairs(key, value *Node) (pairs []Pair) {
	for _, from := range value.Elements() {
		if from.Kind != Mapping && from.Kind != Invalid {
			b.problems = append(b.problems, key.Problem("<< merges keys with values, not "+from.Kind.String(), ""))
		}
		if value.size <= MaxNodes {
			pairs = append(pairs, from.Pairs...)
		}
	}
	return pairs
}

func repeatedKey(key, first *Node) Problem {
	hint := ""
	if key.column == 1 {
		hint = "keep one, or start another document with a line of ---"
	}
	return key.Problem(fmt.Sprintf("%s is given twice, first on line %d", keyName(key.Text), first.line), hint)
}

// keyName names a key in a message. One that is no word may be a mistyped value, and so a secret.
func keyName(key string) string {
	if isWord(key) && len(key) <= 24 {
		return key
	}
	return "this key"
}
