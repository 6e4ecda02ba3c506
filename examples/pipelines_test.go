package examples

import (
	"bytes"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"dqgate/internal/cli"
)

// TestPipelineExamples runs the commands of each README, which state their exit codes.
func TestPipelineExamples(t *testing.T) {
	command := regexp.MustCompile(`(?m)^dqgate (.*?) +# exit (\d+)`)
	for folder, outputs := range map[string][]string{
		"features":     {`(?i)passed`, `(?s)\b6 rows in\s+\S*quarantine.*\b235 rows in\s+\S*clean`, `Verified 8 files, 2 drift values`},
		"arrival-time": {`(?i)passed`, `(?s)delta_form.*p07`, `(?s)delta_form.*p07`, `(?s)delta_form.*in a row`, `(?s)length.*index`},
	} {
		t.Run(folder, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(folder)); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			// Someone may have run the example where it is.
			_ = os.RemoveAll(".dqgate")
			readme, err := os.ReadFile("README.md")
			commands := command.FindAllStringSubmatch(string(readme), -1)
			if err != nil || len(commands) != len(outputs) {
				t.Fatalf("the README has %d commands: %v", len(commands), err)
			}
			for i, c := range commands {
				var out bytes.Buffer
				code := cli.Main(strings.Fields(c[1]), nil, &out, &out)
				if strconv.Itoa(code) != c[2] || !regexp.MustCompile(outputs[i]).Match(out.Bytes()) {
					t.Errorf("%s exited %d, and should print %s:\n%s", c[0], code, outputs[i], &out)
				}
			}
		})
	}
}
