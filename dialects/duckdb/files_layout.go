package duckdb

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"dqgate/internal/measure"
)

// layout is where a CSV file's cells are. DuckDB's own detection is not used for it: faced with a title or a
// ragged row, it drops lines or settles on one column without a word.
type layout struct {
	delimiter string
	// skip is the number of lines above the header.
	skip  int
	names []string
}

func (l layout) equal(other layout) bool {
	return l.delimiter == other.delimiter && l.skip == other.skip && slices.Equal(l.names, other.names)
}

const (
	// headRows and headColumns bound the corner of a file from which its layout is told.
	headRows    = 40
	headColumns = 32
	maxColumns  = headColumns * 8 * 8 * 8
)

// csvFile reads the first rows of one file with the user's options.
type csvFile struct {
	*fileSet
	path  string
	given options
}

// head returns rows without their trailing empty cells. Blank lines give no row.
func (c csvFile) head(delimiter string, skip, rows, width int) ([][]string, error) {
	columns := make([]field, width)
	for i := range columns {
		columns[i] = field{strconv.Itoa(i), "VARCHAR"}
	}
	lenient := c.given.with("auto_detect", "false", "delim", delimiter, "skip", strconv.Itoa(skip), "header", "false",
		"null_padding", "true", "strict_mode", "false", "parallel", "false", "hive_partitioning", "false")
	delete(lenient, "nullstr")
	found, err := c.query(measure.Query{Shape: "listing", From: c.reader([]string{c.path}, lenient, columns, nil), Limit: rows})
	head := make([][]string, len(found))
	for i, row := range found {
		for _, cell := range row {
			value, _ := cell.(string)
			head[i] = append(head[i], strings.TrimSpace(value))
		}
		for len(head[i]) > 0 && head[i][len(head[i])-1] == "" {
			head[i] = head[i][:len(head[i])-1]
		}
	}
	return head, err
}

// layout tries the layout of the table's previous file first.
func (c csvFile) layout(previous layout) (layout, error) {
	if previous.names != nil {
		if l, err := c.layoutWith([]string{previous.delimiter}); err == nil && slices.Equal(l.names, previous.names) {
			return l, nil
		}
	}
	if given := c.given["delim"]; given != nil {
		return c.layoutWith(given)
	}
	// The comma comes last, since it is the likeliest to occur within cells.
	return c.layoutWith([]string{"\t", ";", "|", ", ", ","})
}

func (c csvFile) layoutWith(delimiters []string) (l layout, err error) {
	if given := c.given.first("skip"); given != "" {
		if l.skip, err = strconv.Atoi(given); err != nil || l.skip < 0 {
			return l, faultf("csv: skip is a number of lines")
		}
	}
	var head [][]string
	if l.delimiter, head, err = c.delimiter(delimiters, l.skip); err != nil {
		return l, err
	}
	at := slices.IndexFunc(head, func(row []string) bool { return len(row) > 0 })
	if at < 0 {
		return l, nil
	}
	if c.given["skip"] == nil && c.headed() {
		// Numbers below a supposed title are more likely data, below a header that lacks some names.
		first := at
		if at = headerAmong(head); at > first && !slices.ContainsFunc(head[at], isName) {
			return l, faultf("it is not clear which line of %s is the header; count the lines above it in csv: {skip: N}", c.path)
		}
	}
	if l.delimiter == ", " && c.given["delim"] == nil && slices.ContainsFunc(slices.Concat(head...), func(cell string) bool { return strings.Contains(cell, `,"`) }) {
		return l, faultf(`%s has a space after only some of its commas; mend it, or set csv: {delim: ","} to keep the spaces in the values`, c.path)
	}
	if c.headed() {
		if l.skip, err = c.linesAbove(l.delimiter, head[at], l.skip+at); err != nil {
			return l, err
		}
	}
	for width := headColumns * 8; width <= maxColumns && width/16 < len(head[at]); width *= 8 {
		if head, err = c.head(l.delimiter, l.skip, 1, width); err != nil || len(head) == 0 {
			return l, err
		}
		at = 0
	}
	l.names = head[at]
	return l, nil
}

func (c csvFile) headed() bool {
	headed, err := strconv.ParseBool(c.given.first("header"))
	return headed || err != nil && !strings.EqualFold(c.given.first("header"), "no")
}

// delimiter picks the one that splits the most rows, and then into the most cells. If none splits even half of
// them, the file has one column, and the last stands.
func (c csvFile) delimiter(candidates []string, skip int) (best string, bestHead [][]string, err error) {
	var bestScore []int
	for i, candidate := range candidates {
		head, err := c.head(candidate, skip, headRows, headColumns)
		if err != nil {
			return "", nil, err
		}
		var split, used, cells int
		for _, row := range head {
			split, used, cells = split+min(len(row)/2, 1), used+min(len(row), 1), cells+len(row)
		}
		score := []int{split, cells}
		if 2*split >= used && split > 0 && slices.Compare(score, bestScore) > 0 || best == "" && i == len(candidates)-1 {
			best, bestHead, bestScore = candidate, head, score
		}
	}
	return best, bestHead, nil
}

// headerAmong passes over titles and notes: rows that fill no more than half as many cells as a full row.
func headerAmong(head [][]string) int {
	var filled []int
	for _, row := range head {
		filled = append(filled, len(slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })))
	}
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(filled)), func(n int) bool { return n == 0 })
	full := sorted[len(sorted)*2/3]
	for i, row := range head {
		// A data frame's index has no name.
		if 2*filled[i] > full || filled[i] > 0 && row[0] == "" && filled[i] == full-1 {
			return i
		}
	}
	return 0
}

func isName(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }

// linesAbove counts the lines above the header, blank ones too, given the least that they can be.
func (c csvFile) linesAbove(delimiter string, header []string, least int) (int, error) {
	reached := false
	for skip := least; skip < least+10*headRows; skip++ {
		next, err := c.head(delimiter, skip+1, 1, headColumns)
		if err != nil {
			return 0, err
		}
		if len(next) > 0 && slices.Equal(next[0], header) {
			reached = true
			continue
		}
		if !reached {
			this, err := c.head(delimiter, skip, 1, headColumns)
			if err != nil {
				return 0, err
			}
			reached = len(this) > 0 && slices.Equal(this[0], header)
		}
		if reached {
			return skip, nil
		}
	}
	return 0, faultf("%s has no header near its top; count the lines above it in csv: {skip: N}", c.path)
}
