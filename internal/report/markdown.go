package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"dqgate/internal/result"
)

// markdown collects a document. Its methods take text that has been through Clean, and escape it.
type markdown struct{ strings.Builder }

// Markdown writes a run for a pull request, a CI summary or a wiki.
func Markdown(w io.Writer, run *result.Run) error {
	var m markdown
	m.block("## dqgate: %s", verdictWord(run.Verdict))
	m.block("**%s**", Conclusion(run))
	if counts := statusCounts(run.Tables...); counts != "" {
		m.block("Rules: %s.", counts)
	}
	m.details(runNotes(run))
	if len(run.Tables) > 1 {
		rows := [][]string{{"Table", "Partition", "Verdict", "q_score", "Rules"}}
		for _, t := range run.Tables {
			rows = append(rows, []string{Clean(t.Name), partitionName(t), string(t.Verdict), Score(t.QScore), statusCounts(t)})
		}
		m.table("lllr", rows)
	}
	// In a replay, the overview says enough of the partitions that passed.
	replay := len(byTable(run)) < len(run.Tables)
	for _, t := range run.Tables {
		if !replay || t.Verdict != result.Passed {
			m.partition(t)
		}
	}
	return m.writeTo(w)
}

func (m *markdown) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

func (m *markdown) partition(t result.Table) {
	m.block("### %s, %s: %s", Clean(t.Name), partitionName(t), verdictWord(t.Verdict))
	m.block("%s", strings.Join(append(tableFacts(t), "q_score "+scoreWords(t)), " · "))
	m.details(tableNotes(t))
	names := ruleNames(t)
	rest := [][]string{{"Status", "Rule", "Checks", "Result"}}
	for _, same := range byCause(t.Results) {
		r := same[0]
		if !r.Status.Troubled() {
			for _, r := range same {
				rest = append(rest, []string{string(r.Status), Clean(r.ID), subject(r), message(r)})
			}
			continue
		}
		if len(same) == 1 {
			m.block("#### %s: %s (%s)", strings.ToUpper(string(r.Status)), Clean(r.ID), subject(r))
		} else {
			m.block("#### ERROR: %s", List(namesOf(same, names), mostNames))
			r = result.Result{Status: r.Status, Message: r.Message, Hint: r.Hint}
		}
		m.details(append([]detail{{label: "result", text: message(r)}}, details(r, Options{})...))
	}
	if len(rest) > 1 {
		m.block("#### Passed and pending")
		m.table("", rest)
	}
	if len(t.Fields) > 0 {
		m.block("#### Fields")
		m.table("lrrrrrr", fieldTable(t.Fields, result.Dimensions))
		m.block("A dash is a dimension that no rule measures.")
	}
}

// block writes a paragraph. No format may begin with text from data, which could then start a list or a heading.
func (m *markdown) block(format string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = escapeMarkdown(text)
	}
	fmt.Fprintf(&m.Builder, format+"\n\n", escaped...)
}

func (m *markdown) details(all []detail) {
	listed := false
	for _, d := range all {
		if d.text != "" {
			fmt.Fprintf(&m.Builder, "- **%s:** %s\n", escapeMarkdown(d.label), escapeMarkdown(d.text))
			listed = true
		}
	}
	if listed {
		m.WriteString("\n")
	}
	for _, d := range all {
		if len(d.table) > 0 {
			m.table(d.align, d.table)
		}
		if len(d.sql) > 0 {
			sql, fence := strings.Join(d.sql, "\n"), "```"
			for strings.Contains(sql, fence) {
				fence += "`"
			}
			m.WriteString(fence + "sql\n" + sql + "\n" + fence + "\n\n")
		}
	}
}

func (m *markdown) table(align string, rows [][]string) {
	for n, row := range rows {
		for _, cell := range row {
			m.WriteString("| " + escapeMarkdown(cell) + " ")
		}
		m.WriteString("|\n")
		if n > 0 {
			continue
		}
		for i := range row {
			if i < len(align) && align[i] == 'r' {
				m.WriteString("|--:")
			} else {
				m.WriteString("|---")
			}
		}
		m.WriteString("|\n")
	}
	m.WriteString("\n")
}

// escapeMarkdown keeps text from becoming markup, a link or a mention.
func escapeMarkdown(text string) string {
	runes := []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var escaped strings.Builder
	for i, r := range runes {
		switch {
		case r == '_' && inWord(i-1) && inWord(i+1):
		case strings.ContainsRune("\\`*_[]<>|~&#$", r),
			r == ':' && i+1 < len(runes) && runes[i+1] == '/',
			r == '.' && strings.EqualFold(string(runes[max(0, i-3):i]), "www"):
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
		if r == '@' {
			// A backslash does not stop a mention; a word joiner does.
			escaped.WriteString("&#8288;")
		}
	}
	return escaped.String()
}
