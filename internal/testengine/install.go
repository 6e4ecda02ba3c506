package testengine

import (
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const chDBVersion = "26.7.3-stable.1"

//go:embed chdb/main.c
var chDBMain string

// CacheDir returns a folder, which it creates, for downloads and data that outlast one run.
func CacheDir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "dqgate", name)
	return dir, os.MkdirAll(dir, 0o755)
}

// installChDB returns a program that takes the arguments of `clickhouse local`.
func installChDB() (string, error) {
	cache, err := CacheDir("chdb")
	if err != nil {
		return "", err
	}
	home := filepath.Join(cache, fmt.Sprintf("%s-%08x", chDBVersion, crc32.ChecksumIEEE([]byte(chDBMain))))
	program := filepath.Join(home, "chdb")
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	if _, err := exec.LookPath("npm"); err != nil {
		if err := installSystemPackage("npm", "node"); err != nil {
			return "", err
		}
	}
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	if runtime.GOOS == "linux" {
		platform += "-gnu"
	}
	fmt.Fprintf(os.Stderr, "installing chDB %s into %s\n", chDBVersion, home)
	staging, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	for _, step := range [][]string{
		{"npm", "pack", "--loglevel=error", "@chdb/lib-" + platform + "@" + chDBVersion},
		{"tar", "-xzf", "chdb-lib-" + platform + "-" + chDBVersion + ".tgz", "package/libchdb.so"},
		{"cc", "-std=c23", fmt.Sprintf("-DLIBRARY=%q", filepath.Join(home, "libchdb.so")), "-rdynamic", "-o", "package/chdb", "-x", "c", "-", "-ldl"},
	} {
		cmd := exec.Command(step[0], step[1:]...)
		cmd.Dir, cmd.Stdin = staging, strings.NewReader(chDBMain)
		if err := run(cmd); err != nil {
			return "", err
		}
	}
	// The rename makes the install whole or absent. It finds the folder there if another process was quicker.
	if err := os.Rename(filepath.Join(staging, "package"), home); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return program, nil
}

func installSystemPackage(debianName, homebrewName string) error {
	steps := [][]string{{"brew", "install", homebrewName}}
	if runtime.GOOS != "darwin" {
		steps = [][]string{
			{"apt-get", "update", "-qq"},
			{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qq", "--no-install-recommends", debianName},
		}
	}
	for _, step := range steps {
		if runtime.GOOS != "darwin" && os.Geteuid() != 0 {
			step = append([]string{"sudo"}, step...)
		}
		fmt.Fprintln(os.Stderr, strings.Join(step, " "))
		if err := run(exec.Command(step[0], step[1:]...)); err != nil {
			return err
		}
	}
	return nil
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
