// Package yamlfile reads YAML files strictly into structs, and reports every mistake at once, each at its place.
package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/rivo/uniseg"
)

// Position is a place in a file. Line and Column count from 1, Column in characters; both are 0 for the whole file.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problem is one mistake in a file.
type Problem struct {
	Position
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Source is the line at Position, or empty if that might hold a secret.
	Source string `json:"-"`
}

// String returns the position and message, the line with a caret under the place, and the hint.
func (p Problem) String() string {
	text := p.Message
	if p.File != "" {
		text = p.Position.String() + ": " + text
	}
	if p.Source != "" {
		text += p.excerpt()
	}
	if p.Hint != "" {
		text += "\n  hint: " + p.Hint
	}
	return text
}

func (p Problem) excerpt() string {
	const reach = 80 // characters shown on either side of the caret
	line := []rune(p.Source)
	for i, r := range line {
		if r < ' ' {
			line[i] = ' '
		}
	}
	at := min(max(p.Column-1, 0), len(line))
	before, after := string(line[:at]), string(line[at:])
	if at > reach {
		before = "…" + string(line[at-reach:at])
	}
	if len(line) > at+reach {
		after = string(line[at:at+reach]) + "…"
	}
	gutter := fmt.Sprintf("  %d", p.Line)
	return fmt.Sprintf("\n%s | %s%s\n%*s | %*s^", gutter, before, after, len(gutter), "", uniseg.StringWidth(before), "")
}

// Problems is a list of mistakes. As an error, it prints them all.
type Problems []Problem

func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.String()
	}
	return strings.Join(texts, "\n\n")
}

// Sorted returns the problems in the order of their places, without the repeats that aliases bring.
func (ps Problems) Sorted() Problems {
	return slices.Compact(slices.SortedStableFunc(slices.Values(ps), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	}))
}

// Suggest returns a hint that names the known word nearest to a wrong one, or else lists the known words.
func Suggest(wrong string, known []string) string {
	if nearest, ok := Nearest(wrong, known); ok {
		return fmt.Sprintf("did you mean %s?", nearest)
	}
	if len(known) == 0 {
		return ""
	}
	return "choose from " + strings.Join(known, ", ")
}

// Nearest returns the known word that a wrong one is most likely a slip for, if any is near enough.
func Nearest(wrong string, known []string) (string, bool) {
	wrong = strings.ToLower(wrong)
	nearest, least := "", min(len(wrong)/2, 3)+1
	for _, word := range known {
		distance := levenshtein.ComputeDistance(wrong, strings.ToLower(word))
		if len(word) >= 3 && len(wrong) >= 3 && (strings.HasPrefix(wrong, word) || strings.HasPrefix(word, wrong)) {
			distance = min(distance, 2)
		}
		if slices.Equal(slices.Sorted(slices.Values([]rune(wrong))), slices.Sorted(slices.Values([]rune(word)))) {
			distance = min(distance, 1) // swapped letters
		}
		if distance < least {
			nearest, least = word, distance
		}
	}
	return nearest, nearest != ""
}
