// Package report writes runs for people and programs: terminal text, JSON, JUnit and Markdown.
package report

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"dqgate/internal/result"
)

// Options describe the terminal and how much to show.
type Options struct {
	Color bool
	// Width is the terminal's, in columns. Zero means 100.
	Width int
	// Verbose lists every passing rule, field and partition in place of a digest.
	Verbose bool
}

// Clean makes text from data safe for one line of a terminal: control characters become visible escapes.
func Clean(text string) string {
	return escapeControls(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

func escapeControls(text string, escape func(rune) string) string {
	var clean strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			clean.WriteString(escape(r))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// cleanLines is Clean for text whose line breaks matter, such as SQL.
func cleanLines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		pieces := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i := range pieces {
			pieces[i] = Clean(pieces[i])
		}
		lines = append(lines, strings.Join(pieces, "\t"))
	}
	return lines
}

// page collects terminal text. Whatever is given to it has been through Clean.
type page struct {
	Options
	text                                 strings.Builder
	plain, bold, dim, reversed           ansi.Style
	green, yellow, red, magenta, pending ansi.Style
}

func newPage(opts Options) *page {
	if opts.Width <= 0 {
		opts.Width = 100
	}
	opts.Width = max(opts.Width, 40)
	p := &page{Options: opts}
	if opts.Color {
		colour := p.plain.ForegroundColor
		p.bold, p.dim, p.reversed = p.plain.Bold(), p.plain.Faint(), p.plain.Reverse(true)
		p.green, p.yellow, p.pending = colour(ansi.Green), colour(ansi.Yellow), colour(ansi.Cyan)
		p.red, p.magenta = colour(ansi.Red).Bold(), colour(ansi.Magenta).Bold()
	}
	return p
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

func (p *page) line(text string) {
	p.text.WriteString(strings.TrimRight(text, " "))
	p.text.WriteByte('\n')
}

// fits reports whether indented lines stay within the terminal.
func (p *page) fits(lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool { return width(line)+2 > p.Width })
}

// gap ends a paragraph.
func (p *page) gap() {
	if p.text.Len() > 0 && !strings.HasSuffix(p.text.String(), "\n\n") {
		p.line("")
	}
}

// hang writes lines after a prefix, each starting in the same column.
func (p *page) hang(prefix string, lines []string) {
	for _, line := range lines {
		p.line(prefix + line)
		prefix = strings.Repeat(" ", width(prefix))
	}
}

// wrap is hang for prose. It breaks at spaces only, so names, dates and paths stay whole.
func (p *page) wrap(prefix, text string) { p.flow(prefix, strings.Split(text, " "), " ") }

// flow fills lines with words, which it never breaks.
func (p *page) flow(prefix string, words []string, space string) {
	room := max(p.Width-width(prefix), 20)
	var lines []string
	used := 0
	for _, word := range words {
		if used += len(space) + width(word); len(lines) == 0 || used > room {
			lines, used = append(lines, word), width(word)
		} else {
			lines[len(lines)-1] += space + word
		}
	}
	p.hang(prefix, lines)
}

func (p *page) statusStyle(status result.Status) ansi.Style {
	switch status {
	case result.Pass:
		return p.green
	case result.Pending:
		return p.pending
	case result.Warn:
		return p.yellow
	case result.Error:
		return p.magenta
	default:
		return p.red
	}
}

func (p *page) verdictStyle(verdict result.Verdict) ansi.Style {
	switch verdict {
	case result.Passed:
		return p.green
	case result.Warned:
		return p.yellow
	case result.Errored:
		return p.magenta
	default:
		return p.red
	}
}

func (p *page) verdict(verdict result.Verdict) string {
	return slices.Concat(p.verdictStyle(verdict), p.bold).Styled(verdictWord(verdict))
}

// heading dims the cells of a table's first row.
func (p *page) heading(cells ...string) []string {
	styled := make([]string, len(cells))
	for i, cell := range cells {
		styled[i] = p.dim.Styled(cell)
	}
	return styled
}

// columns lines up rows. align holds an "r" for each column that is set to the right.
func columns(align string, rows [][]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = pad(cell, widths[i]); i < len(align) && align[i] == 'r' {
				cells[i] = strings.Repeat(" ", widths[i]-width(cell)) + cell
			}
		}
		lines[n] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return lines
}

func width(text string) int { return ansi.StringWidth(text) }

func pad(text string, to int) string { return text + strings.Repeat(" ", max(0, to-width(text))) }

func cut(text string, to int) string { return ansi.Truncate(text, to, "…") }

// List joins the first most names, and counts the rest.
func List(names []string, most int) string {
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:most], ", ") + " and " + Count(len(names)-most) + " more"
}

// most is how many items a digest shows.
func (o Options) most(digest int) int {
	if o.Verbose {
		return 1 << 30
	}
	return digest
}

// Passage writes a title and a paragraph, either of which may be empty.
func Passage(w io.Writer, title, text string, opts Options) error {
	p := newPage(opts)
	if title != "" {
		p.line(p.dim.Styled("──") + " " + p.bold.Styled(title) + " " + p.dim.Styled(strings.Repeat("─", max(2, min(p.Width, 80)-width(title)-4))))
	}
	if text != "" {
		p.wrap("", Clean(text))
	}
	p.gap()
	return p.writeTo(w)
}
