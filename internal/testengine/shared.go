package testengine

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// Shared is the set of servers that this process started for the environment variables to name.
type Shared struct {
	servers  []*Server
	closing  chan struct{}
	watchers sync.WaitGroup
}

// ProvidePostgres starts a server and sets EnvPostgres, unless that already names one.
func (s *Shared) ProvidePostgres() error {
	if os.Getenv(EnvPostgres) != "" {
		return nil
	}
	server, err := StartPostgres()
	if err != nil {
		return err
	}
	s.keep(server)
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
	s.keep(shards[0])
	s.keep(shards[1])
	if !given {
		err = errors.Join(os.Setenv(EnvClickHouse, shards[0].DSN), os.Setenv(EnvClickHouseHTTP, shards[0].HTTP))
	}
	if os.Getenv(EnvShards) == "" {
		err = errors.Join(err, os.Setenv(EnvShards, shards[0].DSN+" "+shards[1].DSN))
	}
	return err
}

// keep starts the server again whenever it dies, so that the test that killed it does not fail all later ones.
func (s *Shared) keep(server *Server) {
	if s.closing == nil {
		s.closing = make(chan struct{})
	}
	s.servers = append(s.servers, server)
	s.watchers.Go(func() {
		for {
			select {
			case <-s.closing:
				return
			case <-server.exited:
			}
			fmt.Fprintf(os.Stderr, "%s: the server at %s died\n",
				time.Now().Format(time.TimeOnly), server.DSN)
			server.Kill()
			if err := server.Start(); err != nil {
				fmt.Fprintln(os.Stderr, err)
				return
			}
		}
	})
}

// Close ends the servers and deletes their data.
func (s *Shared) Close() error {
	if s.closing != nil {
		close(s.closing)
	}
	s.watchers.Wait()
	return closeAll(s.servers)
}

func closeAll(servers []*Server) (err error) {
	for _, server := range servers {
		err = errors.Join(err, server.Close())
	}
	return err
}
