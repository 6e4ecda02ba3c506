package config

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsExamplesLoad(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := files{}
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		switch text := block[1]; {
		case strings.Contains(text, "sources:"):
			examples[FileName] = text
		case strings.HasPrefix(text, "columns:"):
			examples["rules/contracts/features@v1.0.yml"] = text
		default:
			examples["rules/tables.yml"] += "---\n" + text
		}
	}
	enter(t, examples)
	equal(t, len(mustLoad(t, Options{Source: "lake"}).Tables), 3)
}
