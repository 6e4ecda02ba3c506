package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Limits that stop a wrong file, such as a data file, before it costs time or memory.
const (
	MaxBytes = 4 << 20
	MaxNodes = 1_000_000 // in one file, with aliases expanded
	MaxDepth = 64
)

// Read returns the documents of a file that are neither empty nor malformed, and the problems of the others.
func Read(path string) ([]*Node, Problems) {
	data, err := readAtMost(path, MaxBytes+1)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, Problems{{File: path, Message: "cannot read it: " + err.Error()}}
	}
	return Parse(path, data)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, limit))
}

// Parse is Read for a file's contents.
func Parse(name string, data []byte) (documents []*Node, problems Problems) {
	f := &file{name: name}
	switch {
	case len(data) > MaxBytes:
		return nil, Problems{f.problem(0, 0, fmt.Sprintf("the file is larger than %d MiB", MaxBytes>>20), "split it into several files")}
	case !utf8.Valid(data) || strings.ContainsRune(string(data), 0):
		return nil, Problems{f.problem(0, 0, "the file is not UTF-8 text", "save it as UTF-8, not as UTF-16, GBK or ANSI")}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(string(data))
	f.lines = strings.Split(text, "\n")

	b := builder{file: f, anchors: map[string]*Node{}}
	for _, tokens := range splitDocuments(lexer.Tokenize(spaceTabs(text))) {
		if deep := tooDeep(tokens); deep != nil {
			b.complain(deep, fmt.Sprintf("values are nested more than %d deep", MaxDepth), "")
			continue
		}
		tokens, slips := f.tightColons(tokens)
		b.problems = append(b.problems, slips...)
		parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
		if err != nil {
			b.problems = append(b.problems, f.syntaxProblem(err, tokens))
			continue
		}
		for _, document := range parsed.Docs {
			if document.Body == nil {
				continue
			}
			n := b.build(document.Body, false)
			if b.total += n.size; b.total > MaxNodes {
				return nil, append(b.problems, n.Problem(fmt.Sprintf("the file holds more than %d values, counting each use of an alias", MaxNodes), ""))
			}
			if n.Kind != Null {
				documents = append(documents, n)
			}
		}
	}
	return documents, b.problems
}

func (f *file) syntaxProblem(err error, tokens token.Tokens) Problem {
	message, at := "it cannot be read", tokens[0]
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		message, at = syntax.GetMessage(), syntax.GetToken()
	}
	// The parser often stumbles a line away from the cause.
	for _, line := range []int{at.Position.Line, at.Position.Line - 1, at.Position.Line + 1} {
		if p, found := f.typoIn(line); found {
			return p
		}
	}
	message, _, _ = strings.Cut(message, `: "`) // what follows quotes the file
	return f.problem(at.Position.Line, at.Position.Column, "this is not valid YAML: "+message,
		"check the indentation and the brackets, and put quotes around a value that holds any of : , [ ] { } #")
}
