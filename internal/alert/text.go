package alert

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"dqgate/internal/result"
)

// maxLine keeps one long message from crowding out the others. It counts bytes.
const maxLine = 500

// Title is the digest in one line.
func (d Digest) Title() string {
	switch {
	case d.Trial:
		return "[dqgate] Trial message"
	case len(d.Entries) == 0 || d.Error != "" && d.Entries[0].Recovery != nil:
		return line("[dqgate] ERROR: %s did not complete", d.subject())
	}
	first := d.Entries[0]
	title := fmt.Sprintf("[dqgate] %s: %s %s", strings.ToUpper(first.state()), first.Table, first.Partition)
	if more := len(d.Entries) - 1 + d.MoreEntries; more > 0 {
		title += fmt.Sprintf(" and %d more", more)
	}
	return line("%s", title)
}

func (d Digest) subject() string {
	return cmp.Or(d.Node, "a run")
}

func (e Entry) state() string {
	switch {
	case e.Recovery != nil:
		return "recovered"
	case e.Verdict == result.NodeFailed:
		return "node failed"
	case e.Verdict == result.Errored:
		return "not checked"
	case e.Verdict == result.Blocked:
		return "blocked"
	default:
		return "warning"
	}
}

// Text is the whole digest as plain text.
func (d Digest) Text() string { return d.findings() + d.footer() }

// textWithin is the longest text that fits. It shortens the findings, so that what to do next survives.
func (d Digest) textWithin(fits func(text string) bool) string {
	findings, footer := d.findings(), d.footer()
	if fits(findings + footer) {
		return findings + footer
	}
	if !fits(cut(findings, maxLine) + footer) {
		findings, footer = findings+footer, ""
	}
	tooLong := sort.Search(len(findings), func(size int) bool { return !fits(cut(findings, size) + footer) })
	return cut(findings, tooLong-1) + footer
}

func (d Digest) findings() string {
	lines := []string{d.Title()}
	if d.Trial {
		lines = append(lines, "This channel works. No data was checked.")
	}
	if d.Error != "" {
		lines = append(lines, line("Downstream is blocked: %s", d.Error))
	}
	for _, e := range d.Entries {
		lines = append(lines, "", line("%s %s: %s", e.Table, e.Partition, d.consequence(e)))
		for _, p := range e.Problems {
			lines = append(lines, p.line())
			if p.Hint != "" {
				lines = append(lines, line("  %s", p.Hint))
			}
		}
		if e.MoreProblems > 0 {
			lines = append(lines, fmt.Sprintf("- and %d more", e.MoreProblems))
		}
		if e.LastGood != "" {
			lines = append(lines, line("Last good: %s", e.LastGood))
		}
	}
	if d.MoreEntries > 0 {
		lines = append(lines, "", fmt.Sprintf("And %d more partitions.", d.MoreEntries))
	}
	return strings.Join(lines, "\n")
}

func (d Digest) consequence(e Entry) string {
	switch {
	case e.Recovery != nil && e.Recovery.Partition == e.Partition:
		return "recovered on a rerun."
	case e.Recovery != nil:
		return fmt.Sprintf("recovered. The trouble in %s remains until that is checked again.", e.Recovery.Partition)
	case e.Verdict == result.NodeFailed && d.Command != nil:
		return fmt.Sprintf("%s exited with %d, so the data was not checked. Downstream is blocked.", d.Command.Program, d.Command.ExitCode)
	case e.Verdict == result.NodeFailed:
		return "the node failed, so the data was not checked. Downstream is blocked."
	case e.Verdict == result.Errored:
		return "could not be checked. Downstream is blocked."
	case e.DownstreamBlocked:
		return "downstream is blocked."
	default:
		return "does not block downstream."
	}
}

func (p Problem) line() string {
	name, limit := p.Rule, ""
	if p.Column != "" {
		name += " on " + p.Column
	}
	if p.Strength == result.Weak {
		name += " (weak)"
	}
	if p.Limit != "" && p.Status != result.Error {
		limit = " (" + p.Limit + ")"
	}
	return line("- %s %s: %s%s", strings.ToUpper(string(p.Status)), name, p.Message, limit)
}

func (d Digest) footer() string {
	if d.Trial {
		return ""
	}
	lines := []string{"", ""}
	if len(d.Entries) > 0 {
		lines = append(lines, d.Entries[0].nextSteps()...)
	}
	run := string(d.Trigger) + " run"
	if !d.ScheduledAt.IsZero() {
		run += " for " + d.ScheduledAt.Format("2006-01-02 15:04 -07:00")
	}
	if d.Node != "" {
		run += ", node " + d.Node
	}
	if d.SchedulerRunID != "" {
		run += ", " + d.SchedulerRunID
	}
	if d.Error == "" {
		lines = append(lines, line("Details: dqgate history %s", d.RunID))
	}
	return strings.Join(append(lines, line("(%s)", run)), "\n")
}

func (e Entry) nextSteps() []string {
	partition := "--partition " + shellWord(e.Partition)
	if e.Unpartitioned {
		partition = "--at " + shellWord(e.Partition)
	}
	approve := line("dqgate approve --table %s %s --reason '...'", shellWord(e.Table), partition)
	switch {
	case e.Recovery != nil || !e.DownstreamBlocked:
		return nil
	case e.Verdict == result.NodeFailed:
		return []string{"Next: read the node's log, and run it again."}
	case e.Verdict == result.Errored:
		return []string{"Next: remove the cause, and run the task again. To go on unchecked, first:", approve}
	default:
		return []string{"Next: fix the data, and run the task again. If the data is right, first:", approve}
	}
}

// shellWord quotes a name for a command that people will paste.
func shellWord(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.=/:", r)
	}
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// line formats exactly one line, so that no name or message can forge another line or a mail header.
func line(format string, args ...any) string {
	return cut(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)), maxLine)
}

// cut shortens text to at most size bytes, between two characters, and marks the cut.
func cut(text string, size int) string {
	const mark = "…"
	if len(text) <= size {
		return text
	}
	end := max(size-len(mark), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}
