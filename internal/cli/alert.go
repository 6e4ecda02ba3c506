package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"dqgate/internal/config"
	"dqgate/internal/gate"
)

func (a *app) alertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "alert",
		Short: "Try an alert channel",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "test CHANNEL",
		Short:   "Send a trial message to a channel of dqgate.yml",
		Example: "  dqgate alert test oncall",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, names []string) error {
			options := a.options(nil)
			options.NoRules = true
			project, err := config.Load(options)
			if err != nil {
				return err
			}
			channel, err := project.Channel(names[0])
			if err != nil {
				return err
			}
			if err := gate.TryChannel(cmd.Context(), channel); err != nil {
				return failed(fmt.Errorf("%s did not take the message: %w", names[0], err))
			}
			_, err = fmt.Fprintf(a.stdout, "Sent a trial message to %s (%s).\n", names[0], channel.Type)
			return failed(err)
		},
	})
	return cmd
}
