package dialects

import (
	"errors"
	"strings"
	"unicode"
)

// Syntax is how an engine delimits strings, names and comments, beyond what all of them share.
type Syntax struct {
	// Backslashes escape in every string and name. Otherwise they do so only in E'…'.
	Backslashes bool
	// Quotes are the characters that open, and close, a string or a name.
	Quotes string
	// LineComments are what starts a comment, besides --.
	LineComments []string
}

// CheckSQL implements templates.Quoter: outside strings and comments, parentheses balance and no semicolon occurs.
func (s Syntax) CheckSQL(sql string) error {
	if strings.Contains(sql, "\x00") {
		return errors.New("the SQL holds a NUL character")
	}
	depth := 0
	for i := 0; i < len(sql); {
		end, err := s.skip(sql, i)
		if err != nil {
			return err
		}
		switch sql[i] {
		case ';':
			return errors.New("the SQL must be one expression or one SELECT, and holds a semicolon")
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return errors.New("the SQL closes a parenthesis that it did not open")
			}
		}
		i = end
	}
	if depth > 0 {
		return errors.New("the SQL leaves a parenthesis open")
	}
	return nil
}

// skip returns the end of the string, name, comment, word or single character at the position.
func (s Syntax) skip(sql string, at int) (int, error) {
	rest := sql[at:]
	for _, start := range append([]string{"--"}, s.LineComments...) {
		if strings.HasPrefix(rest, start) {
			return at + strings.IndexAny(rest+"\n", s.lineEnds()), nil
		}
	}
	switch first := rest[0]; {
	case strings.HasPrefix(rest, "/*"):
		return skipComment(sql, at)
	case strings.IndexByte(s.Quotes, first) >= 0:
		return skipQuoted(sql, at, s.Backslashes)
	case (first == 'e' || first == 'E') && strings.HasPrefix(rest[1:], "'"):
		return skipQuoted(sql, at+1, true)
	case first == '$':
		return skipDollars(sql, at)
	case isWord(rune(first)):
		return at + strings.IndexFunc(rest+" ", func(c rune) bool { return !isWord(c) && c != '$' }), nil
	default:
		return at + 1, nil
	}
}

func (s Syntax) lineEnds() string {
	if s.Backslashes {
		return "\n"
	}
	return "\r\n"
}

func isWord(c rune) bool {
	return c == '_' || c > unicode.MaxASCII || unicode.IsLetter(c) || unicode.IsDigit(c)
}

func skipQuoted(sql string, at int, backslashes bool) (int, error) {
	for i := at + 1; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' && backslashes, sql[i] == sql[at] && i+1 < len(sql) && sql[i+1] == sql[at]:
			i++
		case sql[i] == sql[at]:
			return i + 1, nil
		}
	}
	return 0, errors.New("the SQL leaves a quote open")
}

func skipComment(sql string, at int) (int, error) {
	depth := 0
	for i := at; i+1 < len(sql); i++ {
		switch sql[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1, nil
			}
		}
	}
	return 0, errors.New("the SQL leaves a comment open")
}

// skipDollars passes over $tag$…$tag$.
func skipDollars(sql string, at int) (int, error) {
	end := at + 1 + strings.IndexFunc(sql[at+1:]+" ", func(c rune) bool { return !isWord(c) })
	if end == len(sql) || sql[end] != '$' || unicode.IsDigit(rune(sql[at+1])) {
		return at + 1, nil
	}
	tag := sql[at : end+1]
	length := strings.Index(sql[end+1:], tag)
	if length < 0 {
		return 0, errors.New("the SQL leaves a quote open")
	}
	return end + 1 + length + len(tag), nil
}
