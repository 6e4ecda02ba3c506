package testengine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// StartPostgres starts a new PostgreSQL server, and installs PostgreSQL first if the machine has none.
func StartPostgres() (_ *Server, err error) {
	bin, err := postgresFolder()
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(1)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "dqgate-postgres-")
	if err != nil {
		return nil, err
	}
	s := &Server{
		DSN: fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", ports[0]),
		dir: dir, stop: syscall.SIGINT, crash: syscall.SIGQUIT,
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	owner, err := unprivilegedOwner(dir)
	if err != nil {
		return nil, err
	}
	locale := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		locale = "en_US.UTF-8"
	}
	program := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), append([]string{"-D", filepath.Join(dir, "data")}, args...)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: owner}
		cmd.Env = append(os.Environ(), "LC_ALL="+locale)
		return cmd
	}
	if err := run(program("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync")); err != nil {
		return nil, err
	}
	s.command = func() *exec.Cmd {
		return program("postgres", "-p", strconv.Itoa(ports[0]), "--listen_addresses=127.0.0.1", "--unix_socket_directories=",
			"--fsync=off", "--max_connections=300", "--shared_buffers=512MB", "--max_wal_size=4GB", "--timezone=UTC")
	}
	return s, s.Start()
}

// unprivilegedOwner gives dir to an ordinary user when we are root, as whom PostgreSQL refuses to run.
func unprivilegedOwner(dir string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return nil, err
		}
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(account.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return nil, err
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, os.Chown(dir, uid, gid)
}

func postgresFolder() (string, error) {
	if bin := findPostgres(); bin != "" {
		return bin, nil
	}
	if err := installSystemPackage("postgresql", "postgresql@17"); err != nil {
		return "", fmt.Errorf("install PostgreSQL, or set %s to a server's DSN: %w", EnvPostgres, err)
	}
	if bin := findPostgres(); bin != "" {
		return bin, nil
	}
	return "", errors.New("PostgreSQL is installed, but its programs were not found: put initdb and postgres on PATH")
}

// findPostgres looks beyond PATH, since Debian, Red Hat and Homebrew keep the server's programs off it.
func findPostgres() string {
	if path, err := exec.LookPath("postgres"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			return filepath.Dir(path)
		}
	}
	for _, folder := range []string{"/usr/lib/postgresql/*", "/usr/pgsql-*", "/opt/homebrew/opt/postgresql*", "/usr/local/opt/postgresql*"} {
		if found, _ := filepath.Glob(folder + "/bin/postgres"); len(found) > 0 {
			return filepath.Dir(found[len(found)-1])
		}
	}
	return ""
}
