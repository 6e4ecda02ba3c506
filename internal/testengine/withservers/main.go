// Command withservers runs a command with PostgreSQL and ClickHouse servers named in its environment.
//
//	go run ./internal/testengine/withservers -- go test ./...
//
// A server that the environment already names is used as it is. The others are installed if need be,
// started on loopback, and removed when the command ends.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"dqgate/internal/testengine"
)

func main() {
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: withservers -- COMMAND [ARGUMENT...]")
		os.Exit(2)
	}
	var servers testengine.Shared
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := errors.Join(run(ctx, &servers, flag.Args()), servers.Close())
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "withservers:", err)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1))
	}
	os.Exit(1)
}

func run(ctx context.Context, servers *testengine.Shared, args []string) error {
	if err := servers.ProvidePostgres(); err != nil {
		return err
	}
	if err := servers.ProvideClickHouse(); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	return cmd.Run()
}
