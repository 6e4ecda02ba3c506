// Command dqgate checks a partition against its rules, and exits with the verdict.
package main

import (
	"os"
	_ "time/tzdata" // schedulers' containers often lack the zone database

	"dqgate/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
