package testengine

import "testing"

// PrivatePostgres starts a server that the test may stop, kill and start again.
func PrivatePostgres(t testing.TB) *Server {
	t.Helper()
	server, err := StartPostgres()
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	return server
}

// PrivateClickHouse starts a server that the test may stop, kill and start again.
func PrivateClickHouse(t testing.TB) *Server {
	t.Helper()
	return privateShards(t, 1)[0]
}

// PrivateTwoShards starts a Cluster whose shards the test may stop, kill and start again.
func PrivateTwoShards(t testing.TB) [2]*Server {
	t.Helper()
	return [2]*Server(privateShards(t, 2))
}

func privateShards(t testing.TB, n int) []*Server {
	t.Helper()
	servers, err := StartClickHouse(n)
	check(t, err)
	t.Cleanup(func() { check(t, closeAll(servers)) })
	return servers
}
