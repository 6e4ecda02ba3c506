package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"dqgate/internal/testengine"
)

// lab holds what the trials share: servers, built programs, and the cache of data and peers.
type lab struct {
	ctx            context.Context
	cache, scratch string
	servers        testengine.Shared
}

func openLab(ctx context.Context) (*lab, error) {
	cache, err := testengine.CacheDir("bench")
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "dqgate-bench-")
	return &lab{ctx: ctx, cache: cache, scratch: scratch}, err
}

func (l *lab) close() error { return errors.Join(l.servers.Close(), os.RemoveAll(l.scratch)) }

// program builds one of this module's commands, once in a run, and returns its path.
func (l *lab) program(pkg string) (string, error) {
	path := filepath.Join(l.cache, "bin", filepath.Base(pkg))
	built := filepath.Join(l.scratch, filepath.Base(pkg)+".built")
	if exists(built) {
		return path, nil
	}
	log.Print("building ", pkg)
	if _, err := l.run("go", "build", "-o", path, pkg); err != nil {
		return "", err
	}
	return path, os.WriteFile(built, nil, 0o644)
}

// peersPython is the newest Python that every peer supports.
const peersPython = "python3.14"

// venv returns the bin folder of a virtual environment that holds a peer's requirements.txt.
func (l *lab) venv(peer string) (string, error) {
	dir := filepath.Join(l.cache, "venv", peer)
	bin, installed := filepath.Join(dir, "bin"), filepath.Join(dir, "installed.txt")
	wanted, err := render(peer+"/requirements.txt", nil)
	if err != nil {
		return "", err
	}
	if have, _ := os.ReadFile(installed); string(have) == wanted {
		return bin, nil
	}
	log.Printf("installing %s into %s", peer, dir)
	requirements, err := unpack(peer+"/requirements.txt", l.scratch, nil)
	if err != nil {
		return "", err
	}
	if _, err := l.run(peersPython, "-m", "venv", "--clear", dir); err != nil {
		return "", err
	}
	if _, err := l.run(filepath.Join(bin, "pip"), "install", "--quiet", "--requirement", requirements); err != nil {
		return "", err
	}
	return bin, os.WriteFile(installed, []byte(wanted), 0o644)
}

func (l *lab) run(program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(l.ctx, program, args...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return output, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
