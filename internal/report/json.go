package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"dqgate/internal/result"
)

// JSON writes the run document. Its lists of tables and results are never null.
func JSON(w io.Writer, run *result.Run) error { return JSONValue(w, withLists(run)) }

func withLists(run *result.Run) *result.Run {
	listed := *run
	listed.Tables = append([]result.Table{}, run.Tables...)
	for i, t := range listed.Tables {
		listed.Tables[i].Results = append([]result.Result{}, t.Results...)
	}
	return &listed
}

// JSONValue writes any value as indented JSON that is safe to show in a terminal.
func JSONValue(w io.Writer, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder leaves the control characters above ASCII as they are.
	_, err := io.WriteString(w, escapeControls(text.String(), func(r rune) string {
		if r == '\n' {
			return "\n"
		}
		return fmt.Sprintf(`\u%04x`, r)
	}))
	return err
}
