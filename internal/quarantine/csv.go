package quarantine

import (
	"io"
	"strings"

	"dqgate/internal/measure"
)

// csvEncoder quotes all text, which tells an empty one from NULL. encoding/csv cannot.
type csvEncoder struct {
	w    io.Writer
	bare []bool
	line []byte
}

func newCSVEncoder(w io.Writer, columns []column) encoder {
	e := &csvEncoder{w: w, bare: make([]bool, len(columns))}
	header := make([]cell, len(columns))
	for i, c := range columns {
		header[i].text = c.name
	}
	_ = e.write(header) // the file keeps its first error, and returns it when it is sealed
	for i, c := range columns {
		e.bare[i] = c.typ.Class != measure.Text && c.typ.Class != measure.Other
	}
	return e
}

func (e *csvEncoder) write(cells []cell) error {
	e.line = e.line[:0]
	for i, c := range cells {
		if c.null || e.bare[i] {
			e.line = append(e.line, c.text...)
		} else {
			e.line = append(append(append(e.line, '"'), strings.ReplaceAll(c.text, `"`, `""`)...), '"')
		}
		e.line = append(e.line, ',')
	}
	e.line[len(e.line)-1] = '\n'
	_, err := e.w.Write(e.line)
	return err
}

func (e *csvEncoder) close() error { return nil }

// holdsFormula reports whether a spreadsheet would run one of the row's texts.
func holdsFormula(columns []column, cells []cell) bool {
	for i, c := range columns {
		if text := strings.TrimSpace(cells[i].text); c.typ.Class == measure.Text && text != "" && strings.Contains("=+-@", text[:1]) {
			return true
		}
	}
	return false
}
