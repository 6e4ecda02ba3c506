package duckdb

import (
	"regexp"
	"strings"
)

// explainFile words a reader's error without the line that it quotes. It is empty for any other error.
func explainFile(message string) string {
	find := func(pattern string) string {
		// The last match is DuckDB's own, since the quoted line comes first.
		if all := regexp.MustCompile(pattern).FindAllStringSubmatch(message, -1); all != nil {
			return all[len(all)-1][1]
		}
		return ""
	}
	if file := find(`^Invalid Input Error: Malformed JSON in file "(.*?)", at`); file != "" {
		return file + ", " + find(`^.*?, at byte \d+ in ((?:line|record/value) \d+)`) + ": this is not valid JSON"
	}
	if encoding := find(`^Invalid Input Error: The CSV Reader does not support the encoding: (".*")`); encoding != "" {
		return "DuckDB does not read the encoding " + encoding + " without its encodings extension; save the file as UTF-8"
	}
	if find(`^Invalid Input Error: (No magic bytes|File '.*' too small to be a Parquet)`) != "" {
		first, _, _ := strings.Cut(strings.TrimPrefix(message, "Invalid Input Error: "), "\n")
		return first + "; the file is not Parquet, or was not written to its end"
	}
	place := find(`\n  file = (.*)\n`)
	if place == "" {
		return ""
	}
	if line := find(`^[\w ]+: CSV Error on Line: (\d+)`); line != "" {
		place += ", line " + line
	}
	switch {
	case strings.Contains(message, "Invalid unicode"):
		return place + ": the file is not UTF-8 text; save it as UTF-8, or name its encoding, as in csv: {encoding: utf-16}"
	case strings.Contains(message, "Expected Number of Columns"):
		return place + ": the header has " + find(`Expected Number of Columns: (\d+)`) + " cells, and this row " +
			find(`Expected Number of Columns: \d+ Found: (\d+)`) + "; mend the row, fill short rows with csv: {null_padding: true}, " +
			"or count the lines above the header in csv: {skip: N}"
	case strings.Contains(message, "unterminated quote"):
		return place + `: a quote is left open, or text follows it; mend the row, or set csv: {escape: '\'} or csv: {quote: ""}`
	case strings.Contains(message, "Error when converting column"):
		return place + ": the cell of column " + find(`Error when converting column "(.*?)"\. `) + " is not of the column's type"
	case strings.Contains(message, "Maximum line size"):
		return place + ": the line is too long; raise csv: {max_line_size: BYTES}"
	default:
		return place + ": the file mixes line endings, or has a stray quote; mend it, or set csv: {strict_mode: false}"
	}
}
