package testengine

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	startLimit = 2 * time.Minute
	stopLimit  = 20 * time.Second
)

// Server is a database process on loopback. Its ports and data outlast Stop and Kill, until Close.
type Server struct {
	// DSN names a database that always exists, as a user who may do anything.
	DSN string
	// HTTP is the same database over HTTP. Only ClickHouse has it.
	HTTP string

	dir     string
	command func() *exec.Cmd
	// stop ends sessions and shuts down; crash ends the whole server with no shutdown.
	stop, crash syscall.Signal
	process     *os.Process
	exited      chan struct{}
}

// Start runs a stopped server again, and returns when it answers queries.
func (s *Server) Start() error {
	if s.process != nil {
		return errors.New("the server is already running")
	}
	log, err := os.Create(filepath.Join(s.dir, "server.log"))
	if err != nil {
		return err
	}
	cmd := s.command()
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // a server always ends by a signal
		close(exited)
	}()
	if err := s.awaitAnswer(); err != nil {
		s.Kill()
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not start: %w\n%s", cmd.Path, err, output)
	}
	return nil
}

// Stop shuts the server down, cutting its connections, and waits for it.
func (s *Server) Stop() { s.end(s.stop) }

// Kill ends the server as a crash would, and waits for it.
func (s *Server) Kill() { s.end(s.crash) }

// Close ends the server and deletes its data.
func (s *Server) Close() error {
	s.Kill()
	return os.RemoveAll(s.dir)
}

func (s *Server) end(signal syscall.Signal) {
	if s.process == nil {
		return
	}
	_ = s.process.Signal(signal) // it fails only when the process has already ended
	select {
	case <-s.exited:
	case <-time.After(stopLimit):
		_ = s.process.Kill()
		<-s.exited
	}
	s.process = nil
}

func (s *Server) awaitAnswer() error {
	deadline := time.After(startLimit)
	for {
		err := execute(5*time.Second, s.DSN, "SELECT 1")
		if err == nil && s.HTTP != "" {
			err = execute(5*time.Second, s.HTTP, "SELECT 1")
		}
		if err == nil {
			return nil
		}
		select {
		case <-s.exited:
			return errors.New("it exited")
		case <-deadline:
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(n int) ([]int, error) {
	ports := make([]int, n)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return ports, nil
}
