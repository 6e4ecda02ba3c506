package postgres

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
)

// maxRepeat is the greatest bound that PostgreSQL takes in {m,n}.
const maxRepeat = 255

const word = `[0-9A-Za-z_]`

// assertions spell out what RE2 means; PostgreSQL's own \b is a backspace, and its words follow the locale.
var assertions = map[syntax.Op]string{
	syntax.OpEmptyMatch:     `(?:)`,
	syntax.OpNoMatch:        `(?!)`,
	syntax.OpAnyChar:        `.`,
	syntax.OpAnyCharNotNL:   `[^\n]`,
	syntax.OpBeginText:      `^`,
	syntax.OpEndText:        `$`,
	syntax.OpBeginLine:      `(?<![^\n])`,
	syntax.OpEndLine:        `(?![^\n])`,
	syntax.OpWordBoundary:   `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`,
	syntax.OpNoWordBoundary: `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`,
}

// Pattern prints an RE2 pattern with nothing but explicit characters and ranges, which mean the same here.
func (dialect) Pattern(re2 string) (string, error) {
	re, err := syntax.Parse(re2, syntax.Perl)
	if err != nil {
		return "", err
	}
	return "^" + group(re) + "$", nil
}

func group(re *syntax.Regexp) string {
	if re.Op == syntax.OpCharClass || re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL {
		return spell(re)
	}
	return "(?:" + spell(re) + ")"
}

func spell(re *syntax.Regexp) string {
	var parts []string
	switch re.Op {
	case syntax.OpLiteral:
		for _, c := range re.Rune {
			parts = append(parts, literal(c, re.Flags&syntax.FoldCase != 0))
		}
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpCapture:
		return spell(re.Sub[0])
	case syntax.OpStar:
		return group(re.Sub[0]) + "*"
	case syntax.OpPlus:
		return group(re.Sub[0]) + "+"
	case syntax.OpQuest:
		return group(re.Sub[0]) + "?"
	case syntax.OpRepeat:
		return repeat(group(re.Sub[0]), re.Min, re.Max)
	case syntax.OpConcat, syntax.OpAlternate:
		for _, sub := range re.Sub {
			parts = append(parts, spell(sub))
		}
		if re.Op == syntax.OpAlternate {
			return "(?:" + strings.Join(parts, "|") + ")"
		}
	default:
		return assertions[re.Op]
	}
	return strings.Join(parts, "")
}

// repeat takes -1 for no upper bound.
func repeat(atom string, least, most int) string {
	switch {
	case least > maxRepeat || most > maxRepeat:
		taken, rest := min(least, maxRepeat), most
		if most >= 0 {
			rest -= maxRepeat
		}
		return repeat(atom, taken, maxRepeat) + repeat(atom, least-taken, rest)
	case most < 0:
		return fmt.Sprintf("%s{%d,}", atom, least)
	default:
		return fmt.Sprintf("%s{%d,%d}", atom, least, most)
	}
}

func literal(c rune, fold bool) string {
	if !fold || unicode.SimpleFold(c) == c {
		return char(c)
	}
	forms := char(c)
	for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
		forms += char(other)
	}
	return "[" + forms + "]"
}

// class takes pairs of first and last characters.
func class(ranges []rune) string {
	if len(ranges) == 0 {
		return assertions[syntax.OpNoMatch]
	}
	opening := "["
	if ranges[0] == 0 && ranges[len(ranges)-1] == unicode.MaxRune {
		if len(ranges) == 2 {
			return "."
		}
		// The gaps are fewer characters, which PostgreSQL handles much faster.
		gaps := make([]rune, 0, len(ranges)-2)
		for i := 1; i < len(ranges)-1; i += 2 {
			gaps = append(gaps, ranges[i]+1, ranges[i+1]-1)
		}
		opening, ranges = "[^", gaps
	}
	var b strings.Builder
	for i := 0; i < len(ranges); i += 2 {
		if b.WriteString(char(ranges[i])); ranges[i+1] != ranges[i] {
			b.WriteString("-" + char(ranges[i+1]))
		}
	}
	return opening + b.String() + "]"
}

func char(c rune) string {
	switch {
	case c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("@_ ,/%", c)):
		return string(c)
	case c < unicode.MaxASCII && unicode.IsPrint(c):
		return `\` + string(c)
	case c <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, c)
	default:
		return fmt.Sprintf(`\U%08X`, c)
	}
}
