package cli

import (
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"dqgate/internal/demo"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Build a small warehouse in ./" + demo.Dir + ", and run the gate on a good day and two bad ones",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.format != "text" || a.config != "" || a.source != "" || a.history != "" {
				return errors.New("the demo has a project of its own, and prints text; it takes no --config, --source, --history or --format")
			}
			tour := demo.Tour{Out: a.stdout, Options: a.reportOptions(), Now: time.Now(), Gate: func(out io.Writer, args ...string) int {
				return Main(args, a.stdin, out, a.stderr)
			}}
			err := tour.Run(cmd.Context())
			if errors.Is(err, demo.ErrForeign) {
				return err
			}
			return failed(err)
		},
	}
}
