package cli

import (
	"github.com/spf13/cobra"

	"dqgate/internal/gate"
	"dqgate/internal/report"
	"dqgate/internal/result"
)

func (a *app) approveCommand() *cobra.Command {
	request := gate.Request{Tables: make([]string, 1)}
	var approval result.Approval
	cmd := &cobra.Command{
		Use:   "approve [FILE…] --table TABLE --reason TEXT",
		Short: "Let a blocked, errored or warned partition through, and record who, when and why",
		Long: `Let a blocked, errored or warned partition through, and record who, when and why.

The approval holds for a rerun in which the same rules fail with the same values.`,
		Example: `  dqgate approve --table shop.orders --partition ds=2027-01-02 --reason "public holiday"
  dqgate approve --table shop.orders --rebase --reason "the EU shop has moved to its own table"`,
		RunE: func(cmd *cobra.Command, files []string) (err error) {
			if approval.By, err = orUser(approval.By); err != nil {
				return err
			}
			return a.withPlaces(cmd.Context(), files, request, func(g *gate.Gate, places []gate.Place) error {
				standing, err := g.Approve(cmd.Context(), places, approval)
				if err != nil {
					return fromHistory(g, err)
				}
				return a.printStatus([]report.Standing{standing})
			})
		},
	}
	a.tableFlag(cmd, &request.Tables[0])
	timeFlags(cmd, &request.At, &request.Partition)
	cmd.Flags().Var(filled{&approval.Reason}, "reason", "why the data is acceptable")
	cmd.Flags().Var(filled{&approval.By}, "by", "who approves (default: your account's name)")
	cmd.Flags().BoolVar(&approval.Rebase, "rebase", false, "also make these values the baseline of later partitions")
	_ = cmd.MarkFlagRequired("reason")
	return cmd
}
