package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/rule"
)

// choice is a flag that takes one of a few words. The first is its default.
type choice[T ~string] struct {
	value *T
	words []T
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return strings.Join(c.texts(), "|") }

func (c choice[T]) texts() []string {
	texts := make([]string, len(c.words))
	for i, word := range c.words {
		texts[i] = string(word)
	}
	return texts
}

func (c choice[T]) Set(text string) error {
	word := T(strings.ToLower(text))
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.texts(), ", "))
	}
	*c.value = word
	return nil
}

func choiceFlag[T ~string](cmd *cobra.Command, flags *pflag.FlagSet, value *T, name string, words []T, usage string) {
	c := choice[T]{value: value, words: words}
	*value = words[0]
	flags.Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.texts(), cobra.ShellCompDirectiveNoFileComp))
}

// filled is a text flag that refuses to be empty. A scheduler's unset variable would otherwise select
// today's partition, or every table, and pass in place of the one that was meant.
type filled struct{ value *string }

func (f filled) String() string { return *f.value }
func (f filled) Type() string   { return "string" }

func (f filled) Set(text string) error {
	if *f.value = strings.TrimSpace(text); *f.value == "" {
		return fmt.Errorf("the value is empty")
	}
	return nil
}

// selectionFlags adds the flags that choose tables and rules.
func (a *app) selectionFlags(cmd *cobra.Command, request *gate.Request) {
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Tables, "table", nil, "only this table; a glob, and may be repeated")
	flags.Var(filled{&request.Node}, "node", "only the tables that this scheduler node writes")
	flags.StringArrayVar(&request.Rules, "rule", nil, "only this rule; a glob, and may be repeated")
	a.complete(cmd, "table", func(t *rule.Table) []string { return []string{t.Label()} })
	a.complete(cmd, "node", func(t *rule.Table) []string { return t.Nodes })
	a.complete(cmd, "rule", func(t *rule.Table) (ids []string) {
		for _, r := range t.Rules {
			ids = append(ids, r.ID)
		}
		return ids
	})
}

// timeFlags adds the flags that choose the partition.
func timeFlags(cmd *cobra.Command, at, partition *string) {
	cmd.Flags().Var(filled{at}, "at", "the scheduled time, such as 2027-01-03, \"2027-01-03 02:00\" or RFC 3339 (default: now)")
	cmd.Flags().Var(filled{partition}, "partition", "the partition, such as ds=2027-01-02, in place of --at")
}

// complete offers a flag's values from the project's tables.
func (a *app) complete(cmd *cobra.Command, flag string, values func(*rule.Table) []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, files []string, _ string) (all []string, _ cobra.ShellCompDirective) {
		options := a.options(files)
		options.Lint = true
		if project, err := config.Load(options); err == nil {
			for _, t := range project.Tables {
				all = append(all, values(t)...)
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(all))), cobra.ShellCompDirectiveNoFileComp
	})
}

// completeSource offers the names of the project's sources.
func (a *app) completeSource(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	if project, err := config.Load(config.Options{Config: a.config, Lint: true, NoRules: true}); err == nil {
		names = project.SourceNames()
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
