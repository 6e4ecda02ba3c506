package testengine

import (
	"errors"
	"fmt"
	"os"
)

// Shared is the set of servers that this process started for the environment variables to name.
type Shared struct{ servers []*Server }

// ProvidePostgres starts a server and sets EnvPostgres, unless that already names one.
func (s *Shared) ProvidePostgres() error {
	if os.Getenv(EnvPostgres) != "" {
		return nil
	}
	server, err := StartPostgres()
	if err != nil {
		return err
	}
	s.servers = append(s.servers, server)
	return os.Setenv(EnvPostgres, server.DSN)
}

// ProvideClickHouse starts Cluster and sets EnvShards, unless that already names one. Its first shard
// also serves as the single server, unless EnvClickHouse names another.
func (s *Shared) ProvideClickHouse() error {
	given := os.Getenv(EnvClickHouse) != ""
	if given && os.Getenv(EnvClickHouseHTTP) == "" {
		return fmt.Errorf("%s is set, so set %s to the same server's http:// DSN", EnvClickHouse, EnvClickHouseHTTP)
	}
	if given && os.Getenv(EnvShards) != "" {
		return nil
	}
	shards, err := StartClickHouse(2)
	if err != nil {
		return err
	}
	s.servers = append(s.servers, shards...)
	if !given {
		err = errors.Join(os.Setenv(EnvClickHouse, shards[0].DSN), os.Setenv(EnvClickHouseHTTP, shards[0].HTTP))
	}
	if os.Getenv(EnvShards) == "" {
		err = errors.Join(err, os.Setenv(EnvShards, shards[0].DSN+" "+shards[1].DSN))
	}
	return err
}

// Close ends the servers and deletes their data.
func (s *Shared) Close() error { return closeAll(s.servers) }

func closeAll(servers []*Server) (err error) {
	for _, server := range servers {
		err = errors.Join(err, server.Close())
	}
	return err
}
