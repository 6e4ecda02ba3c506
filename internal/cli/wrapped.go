package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"dqgate/internal/result"
)

// Exit codes as a shell gives them.
const (
	cannotExecute = 126
	notFound      = 127
	signalled     = 128
)

// wrapped runs the node's own command, with our streams and signals.
func (a *app) wrapped(argv []string) func(context.Context) result.Command {
	return func(context.Context) result.Command {
		started := time.Now()
		code := a.execute(argv)
		return result.Command{Program: filepath.Base(argv[0]), ExitCode: code, Seconds: time.Since(started).Seconds()}
	}
}

func (a *app) execute(argv []string) int {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.stdin, a.stdout, a.stderr
	// A program that reads our output must find nothing else in it.
	if a.format != "text" {
		cmd.Stdout = a.stderr
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		a.logf("dqgate: %v", err)
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return notFound
		}
		return cannotExecute
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the process state says it all
		close(ended)
	}()
	for {
		select {
		case received := <-signals:
			// A terminal has already sent Ctrl-C to the command; a second one would cut its clean-up short.
			if received != os.Interrupt || terminalWidth(a.stderr) == 0 {
				_ = cmd.Process.Signal(received)
			}
		case <-ended:
			if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return signalled + int(status.Signal())
			}
			return cmd.ProcessState.ExitCode()
		}
	}
}
