// Package conformance holds the tests that every engine must pass alike. They drive the command line,
// against real servers.
package conformance
