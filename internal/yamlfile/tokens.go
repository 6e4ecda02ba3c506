package yamlfile

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/goccy/go-yaml/token"
)

var tabOrWhatKeepsIt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]+[^\s"'#]|"[^"\n]*"|'[^'\n]*'|\t`)
})

// spaceTabs turns tabs into spaces, except in indentation and quotes. The lexer would drop them and join two words.
func spaceTabs(text string) string {
	if !strings.Contains(text, "\t") {
		return text
	}
	return tabOrWhatKeepsIt().ReplaceAllStringFunc(text, func(match string) string {
		if match == "\t" {
			return " "
		}
		return match
	})
}

// splitDocuments cuts at --- and ..., so that each document's syntax is judged alone. It drops comments and directives.
func splitDocuments(tokens token.Tokens) (documents []token.Tokens) {
	var current token.Tokens
	for _, t := range append(tokens, &token.Token{Type: token.DocumentEndType}) {
		switch t.Type {
		case token.CommentType:
		case token.DocumentHeaderType, token.DocumentEndType:
			if len(current) > 0 && current[0].Type != token.DirectiveType {
				documents = append(documents, current)
			}
			current = nil
		default:
			current = append(current, t)
		}
	}
	return documents
}

func tooDeep(tokens token.Tokens) *token.Token {
	brackets, dashes := 0, 0
	for i, t := range tokens {
		brackets += nesting(t)
		if dashes++; i == 0 || t.Type != token.SequenceEntryType || t.Position.Line != tokens[i-1].Position.Line {
			dashes = 0
		}
		if brackets+dashes > MaxDepth {
			return t
		}
	}
	return nil
}

// nesting is 1 for an opening bracket and -1 for a closing one.
func nesting(t *token.Token) int {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		return 1
	case token.SequenceEndType, token.MappingEndType:
		return -1
	}
	return 0
}

// tightColons deals with colons that no space follows, which the lexer takes for the end of a key anywhere within { }.
// In a list, as in [tag:v1, 12:30], such a colon is part of the value. In {id:"a"} it is a slip, reported once a line.
func (f *file) tightColons(tokens token.Tokens) (joined token.Tokens, problems Problems) {
	var open []token.Type
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch nesting(t) {
		case 1:
			open = append(open, t.Type)
		case -1:
			open = open[:max(len(open)-1, 0)]
		}
		if len(open) == 0 || !isTightColon(t) || i+1 == len(tokens) {
			joined = append(joined, t)
			continue
		}
		before := joined[len(joined)-1]
		if open[len(open)-1] == token.SequenceStartType && isPlain(t.Next) {
			before.Type, before.Value = token.StringType, before.Value+":"+t.Next.Value
			i++
			continue
		}
		joined = append(joined, t)
		if len(problems) == 0 || problems[len(problems)-1].Line != t.Position.Line {
			problems = append(problems, f.problem(t.Position.Line, t.Position.Column+1,
				fmt.Sprintf("a space is missing after the colon of %s", keyName(before.Value)),
				"YAML needs a space after each colon, as in {id: a, kind: b}"))
		}
	}
	return joined, problems
}

func isTightColon(t *token.Token) bool {
	return t.Type == token.MappingValueType && isPlain(t.Prev) && t.Next != nil && strings.IndexAny(t.Next.Origin, " \n,]}") != 0
}

func isPlain(t *token.Token) bool { return t != nil && t.Indicator == token.NotIndicator }
