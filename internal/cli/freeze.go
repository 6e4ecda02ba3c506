package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dqgate/internal/gate"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

func (a *app) freezeCommand() *cobra.Command {
	request := gate.Request{Tables: make([]string, 1)}
	var release gate.Release
	var unmeasured []string
	cmd := &cobra.Command{
		Use:   "freeze TAG [FILE…] --table TABLE",
		Short: "Name a sound partition, or a range of them, as a baseline",
		Long: `Name a sound partition, or a range of them, as a baseline. Rules refer to it as tag:TAG.

It exits 1 while a partition's latest full run has a fail, a q_score below --q-min, or a
warning that is not approved. A dimension of q_score that no rule measures is such a warning.`,
		Example: `  dqgate freeze v1 --table shop.orders --partition ds=2027-01-02
  dqgate freeze december --table shop.orders --from 2026-12-01 --to 2026-12-31 --unmeasured accuracy`,
		Args:    argument("a name for the tag, such as v1", cobra.MinimumNArgs(1)),
		PreRunE: a.textOrJSON,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if release.Tag = args[0]; !(release.MinScore >= 0 && release.MinScore <= 1) {
				return errors.New("--q-min takes a score from 0 to 1")
			}
			for _, name := range unmeasured {
				dimension := result.Dimension(strings.ToLower(strings.TrimSpace(name)))
				if release.Unmeasured = append(release.Unmeasured, dimension); !slices.Contains(result.Dimensions, dimension) {
					return fmt.Errorf("--unmeasured: %q is none of %v", name, result.Dimensions)
				}
			}
			if release.By, err = orUser(release.By); err != nil {
				return err
			}
			return a.withPlaces(cmd.Context(), args[1:], request, func(g *gate.Gate, places []gate.Place) error {
				frozen, err := g.Freeze(cmd.Context(), places, release)
				if err != nil {
					return fromHistory(g, err)
				}
				if err := a.answer(frozen, frozenLines(frozen)...); frozen.Frozen {
					return err
				}
				return exitWith(frozen.ExitCode())
			})
		},
	}
	a.tableFlag(cmd, &request.Tables[0])
	timeFlags(cmd, &request.At, &request.Partition)
	flags := cmd.Flags()
	flags.IntVar(&request.Last, "last", 1, "freeze this many partitions, ending at the selected one")
	flags.Var(filled{&request.From}, "from", "the date of the first partition of a range")
	flags.Var(filled{&request.To}, "to", "the date of the last")
	flags.Float64Var(&release.MinScore, "q-min", 0.90, "the lowest q_score that a partition may have")
	flags.StringSliceVar(&unmeasured, "unmeasured", nil, "accept that no rule measures these dimensions of q_score")
	flags.Var(filled{&release.By}, "by", "who freezes (default: your account's name)")
	flags.BoolVar(&release.Move, "force", false, "move a tag that names other partitions")
	cmd.MarkFlagsRequiredTogether("from", "to")
	cmd.MarkFlagsMutuallyExclusive("from", "partition")
	cmd.MarkFlagsMutuallyExclusive("from", "last")
	return cmd
}

// argument says what is missing, where cobra would only count.
func argument(what string, check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return fmt.Errorf("%s takes %s", cmd.Name(), what)
		}
		return nil
	}
}

func frozenLines(f *gate.Frozen) (lines []string) {
	span := f.Table + " " + f.From
	if f.Partitions > 1 {
		span += " to " + f.To + " (" + report.Plural(f.Partitions, "partition") + ")"
	}
	if f.Frozen {
		return []string{"Froze " + span + " as " + f.Tag + ".", "A rule compares with it through `baseline: tag:" + f.Tag + "`."}
	}
	for _, o := range f.Obstacles {
		lines = append(lines, report.List(o.Partitions, 3), "  "+o.Reason, "  "+o.Remedy, "")
	}
	return append(lines, "Did not freeze "+span+" as "+f.Tag+".")
}
