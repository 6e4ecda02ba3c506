package testengine

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"text/template"
)

//go:embed clickhouse.xml.tmpl
var clickHouseConfig string

// serveForever makes chDB, which is ClickHouse's local mode, serve until its process is ended.
const serveForever = "SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP; " +
	"SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size=1 FORMAT Null"

// StartClickHouse starts new ClickHouse servers, each of them a shard of Cluster when there are several.
// It runs the clickhouse program on PATH, or else chDB, which has no query log and no user but
// default.
func StartClickHouse(shards int) (servers []*Server, err error) {
	program, err := exec.LookPath("clickhouse")
	embedded := err != nil
	if embedded {
		if program, err = installChDB(); err != nil {
			return nil, fmt.Errorf("put clickhouse on PATH, or let npm install chDB: %w", err)
		}
	}
	ports, err := freePorts(2 * shards)
	if err != nil {
		return nil, err
	}
	for i := range shards {
		s, err := startShard(program, shardSettings{
			Embedded: embedded, Cluster: Cluster, Shards: ports[:shards], Port: ports[i], HTTPPort: ports[shards+i],
		})
		if err != nil {
			return nil, errors.Join(err, closeAll(servers))
		}
		servers = append(servers, s)
	}
	return servers, nil
}

type shardSettings struct {
	Embedded       bool
	Cluster, Data  string
	Shards         []int
	Port, HTTPPort int
}

func startShard(program string, settings shardSettings) (_ *Server, err error) {
	dir, err := os.MkdirTemp("", "dqgate-clickhouse-")
	if err != nil {
		return nil, err
	}
	settings.Data = filepath.Join(dir, "data")
	configFile := filepath.Join(dir, "config.xml")
	s := &Server{
		DSN:  fmt.Sprintf("clickhouse://default@127.0.0.1:%d/default", settings.Port),
		HTTP: fmt.Sprintf("http://default@127.0.0.1:%d/default", settings.HTTPPort),
		dir:  dir, stop: syscall.SIGTERM, crash: syscall.SIGKILL,
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	args := []string{"server", "--config-file=" + configFile}
	if settings.Embedded {
		args = []string{"--config-file=" + configFile, "--path=" + settings.Data, "--listen_host=127.0.0.1",
			fmt.Sprint("--tcp_port=", settings.Port), fmt.Sprint("--http_port=", settings.HTTPPort), "--query=" + serveForever}
	}
	s.command = func() *exec.Cmd {
		cmd := exec.Command(program, args...)
		// The watchdog would fork, and our signals would miss the server.
		cmd.Env = append(os.Environ(), "TZ=UTC", "CLICKHOUSE_WATCHDOG_ENABLE=0")
		return cmd
	}
	var config strings.Builder
	if err := template.Must(template.New("").Parse(clickHouseConfig)).Execute(&config, settings); err != nil {
		return nil, err
	}
	if err := os.WriteFile(configFile, []byte(config.String()), 0o600); err != nil {
		return nil, err
	}
	return s, s.Start()
}
