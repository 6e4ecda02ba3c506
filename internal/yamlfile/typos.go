package yamlfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// typo is a slip that YAML reports obscurely, or not at all. The pattern's first group is its place in the line.
type typo struct {
	pattern       *regexp.Regexp
	message, hint string
}

var typos = sync.OnceValue(func() []typo {
	const value = `(?:: +|- )`
	return []typo{
		{regexp.MustCompile(`^[ -]*(\t)`), "a tab indents this line", "YAML indents with spaces only"},
		{regexp.MustCompile(`(?:^[ -]*|:)([\x{3000}\x{a0}])`), "this is a full-width or non-breaking space", "replace it with a plain space"},
		{regexp.MustCompile(`(?:^|[{,-])\s*[\w"]+ *(：)`), "this is a full-width colon", "type a plain colon and a space"},
		{regexp.MustCompile(`[{\[].*(，)`), "this is a full-width comma", "type a plain comma, or put quotes around the value that holds it"},
		{regexp.MustCompile(`(?:` + value + `|, *)([｛［【])|([｝］】])\s*$`), "this is a full-width bracket", "type a plain one: { } [ ]"},
		{regexp.MustCompile(`(?:` + value + `|[\[,] *)([“”‘’])`), "this is a curly quote", `type a straight one: " or '`},
		{regexp.MustCompile(`^[ -]*[A-Za-z_]\w*:([^\s/])`), "a space is missing after the colon", "write key: value"},
		{regexp.MustCompile(`^ *-([A-Za-z{])`), "a space is missing after the dash", "write - item"},
		{regexp.MustCompile(`[{\[](?:[^"']|"[^"]*"|'[^']*')*?(\$[\[{]|\{\{)`), "this value needs quotes, since it holds brackets",
			`within { } or [ ], write it as in "ds=$[yyyymmdd-1]" or "${NAME}"`},
		{regexp.MustCompile(value + `(\[[^\[\]()]*\)|\([^\[\]()]*[\])] *[,}]|\[[^\[\]]*\] *[\w+*])`), "this value needs quotes, since it starts with a bracket",
			`write it as in "[0, 10)" or '[a-z]+'`},
		{regexp.MustCompile(value + `([>|!*%@` + "`" + `])(?:[^\s+\w-]|\s*[\d-]|\s*[,}\]])`), "this value needs quotes, since it starts with a sign that YAML reserves",
			`write it as in ">= 0" or "*"`},
		{regexp.MustCompile(`^[ -]*(?:\w+|\{[^"']*): +("[^"]*"|'[^']*') *[^\s,}\]#'"]`), "text follows the closing quote",
			`put the whole value in the other kind of quotes, as in '"Order ID" > 0'`},
		{regexp.MustCompile(value + `"[^"]*?(\\[^"\\/nt])`), "a backslash in double quotes starts an escape", `use single quotes, as in '\d+'`},
	}
})

// typoIn looks for the cause of an error near a line. It does not judge lines that gave no error.
func (f *file) typoIn(line int) (Problem, bool) {
	text := f.text(line)
	if strings.HasPrefix(strings.TrimSpace(text), "#") {
		return Problem{}, false
	}
	for _, t := range typos() {
		if match := t.pattern.FindStringSubmatchIndex(text); match != nil {
			place := max(match[2], match[len(match)-2])
			return f.problem(line, utf8.RuneCountInString(text[:place])+1, t.message, t.hint), true
		}
	}
	return Problem{}, false
}

// plainTypo reports a slip that YAML accepts in an unquoted value, and that would silently change its meaning.
func plainTypo(text string, inFlow bool) (message, hint string) {
	switch {
	case strings.IndexAny(text, "“”‘’") == 0:
		return "this is a curly quote", `type a straight one: " or '`
	case strings.IndexAny(text, "\u3000\u00a0") == 0:
		return "this is a full-width or non-breaking space", "replace it with a plain space"
	case strings.IndexAny(text, "｛［【") == 0:
		return "this is a full-width bracket", "type a plain one, or put quotes around the value that holds it"
	case strings.Contains(text, ": "):
		return "this value runs on into another key", "check the indentation, or add a comma; if the colon is meant, put quotes around the value"
	case inFlow && strings.ContainsAny(text, "，、"):
		return "this holds a full-width comma", "type a plain comma, or put quotes around the value that holds it"
	}
	return "", ""
}

func isWord(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}
