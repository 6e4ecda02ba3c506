package cli

import (
	"github.com/spf13/cobra"

	"dqgate/internal/config"
	"dqgate/internal/suggest"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of the project's files, for editors",
		Example: "  dqgate schema > " + suggest.SchemaFile,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.stdout.Write(config.Schema())
			return failed(err)
		},
	}
}
