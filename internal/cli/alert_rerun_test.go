package cli_test

import (
	"strings"
	"testing"
)

const (
	twoRules = "name: orders\ntable: ../orders.csv\nnodes: [load]\npartition: ds=$[yyyy-mm-dd]\n" +
		"rules: [{id: keys, kind: unique, col: id}, {id: small, kind: range, col: id, rule: '< 9'}]\n"
	blockedOn2nd   = "BLOCKED: orders ds=2026-01-02"
	recoveredOn2nd = "RECOVERED: orders ds=2026-01-02"
)

func TestAlertsOfRunsOfSomeRules(t *testing.T) {
	p := newAlerting(t)
	p.write("rules/orders.yml", twoRules)
	const run = "run --at 2026-01-02"
	p.expect(run+" --rule keys", 1, blockedOn2nd) // it is empty
	p.expect(run+" --rule small", 1)
	p.load("2026-01-02,1")
	p.expect(run+" --rule keys", 0, recoveredOn2nd)
	p.expect(run, 0)

	p.load("2026-01-02,9", "2026-01-02,9")
	p.expect(run+" --rule keys", 1, blockedOn2nd)
	p.expect(run+" --rule keys", 1)
	p.expect(run+" --rule small", 1, blockedOn2nd)
	p.expect(run+" --rule keys", 1)
	p.load("2026-01-02,1")
	p.expect(run+" --rule keys", 0)
	p.expect(run+" --rule small", 0, recoveredOn2nd)
	p.expect(run, 0)

	p.load("2026-01-02,1", "2026-01-02,1")
	p.expect(run+" --rule keys", 1, blockedOn2nd)
	p.load("2026-01-02,1")
	p.expect(run, 0, recoveredOn2nd)

	// A block by a full run holds the partition until another full run.
	p.load("2026-01-02,1", "2026-01-02,1")
	p.expect(run+" --rule keys", 1, blockedOn2nd)
	p.expect(run, 1)
	p.load("2026-01-02,1", "2026-01-03,1", "2026-01-03,1", "2026-01-04,1")
	p.expect(run+" --rule keys", 0)
	p.expect(run, 0, recoveredOn2nd)

	p.expect("run --at 2026-01-03 --rule keys", 1, "BLOCKED: orders ds=2026-01-03")
	p.expect("run --at 2026-01-04 --rule small", 0)
	p.expect("run --at 2026-01-04 --rule keys", 0, "RECOVERED: orders ds=2026-01-04")
	p.expect("run --at 2026-01-04", 0)
}

func TestARecoveryOutlastsRunsThatTheChannelDoesNotHearOf(t *testing.T) {
	for unheard, code := range map[string]int{
		"run --at 2026-01-02 --node load -- false":       4,
		"run --at 2026-01-02":                            1,
		"run --at 2026-01-02 --node load --trigger test": 1,
		"run --at 2026-01-03 --node load -- false":       4,
		"backfill --from 2026-01-03 --to 2026-01-03":     0,
	} {
		for _, day := range []string{"2026-01-02", "2026-01-04"} {
			p := newAlerting(t)
			p.write("dqgate.yml", strings.Replace(hookProject, "{to:", "{nodes: [load], when: [fail], to:", 1))
			p.load("2026-01-02,1", "2026-01-02,1", "2026-01-03,1")
			p.expect("run --at 2026-01-02 --node load", 1, blockedOn2nd)
			p.expect(unheard, code)
			p.expect("run --at 2026-01-02 --node load", 1)
			p.expect(unheard, code)
			p.load("2026-01-02,1", "2026-01-04,1")
			p.expect("run --node load --at "+day, 0, "RECOVERED: orders ds="+day)
			p.expect("run --node load --at "+day, 0)
		}
	}
}
