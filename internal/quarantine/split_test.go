package quarantine_test

import (
	"errors"
	"strings"
	"testing"

	"dqgate/internal/measure"
	"dqgate/internal/plan"
	"dqgate/internal/quarantine"
	"dqgate/internal/testengine"
)

const (
	ordersHead    = "table: orders\npartition: ds=$[yyyy-mm-dd-1]\non_fail: quarantine\nrules:\n"
	ordersColumns = "ds DATE, id BIGINT, amount INTEGER, shop VARCHAR, note VARCHAR"
	ordersRows    = `('2027-01-01', 6, -1, 'a', 'old'),
		('2027-01-02', 1, 5, 'a', 'y'), ('2027-01-02', 1, 5, 'a', 'x'), ('2027-01-02', 1, 5, 'a', 'x'),
		('2027-01-02', 2, -5, 'a', NULL), ('2027-01-02', 2, 9, 'a', 'x'), ('2027-01-02', NULL, 1, 'a', 'x'),
		('2027-01-02', 3, 1, 'gone', 'x'), ('2027-01-02', 4, NULL, NULL, NULL), ('2027-01-02', 6, 1, 'a', 'x')`
	ordersRules = ordersHead + `
  - {id: key, kind: primary_key, col: id}
  - {id: amount, kind: range, col: amount, rule: ">= 0"}
  - {id: shop, kind: reference, col: shop, to: {table: shops}}
  - {id: noted, kind: not_null, col: note, strength: weak}
`
	listOrders        = "SELECT * EXCLUDE (ds) FROM file ORDER BY ALL"
	quarantinedOrders = "1|5|a|x|key\n1|5|a|y|key\n2|-5|a|∅|key; amount; noted\n3|1|gone|x|shop\n∅|1|a|x|key"
	cleanOrders       = "1|5|a|x\n2|9|a|x\n4|∅|∅|∅\n6|1|a|x"
)

func (p project) createOrders() {
	p.create("orders", ordersColumns, ordersRows)
	p.create("shops", "shop VARCHAR", "('a'), ('a'), (NULL)")
	p.write("rules.yml", ordersRules)
}

func TestFilesAreThePartition(t *testing.T) {
	onEachEngine(t, func(p project) {
		p.createOrders()
		alone := p.check(1, "run")
		p.equal(p.read(alone, "quarantine", listOrders), quarantinedOrders)
		p.equal(len(alone.Exports), 1)
		both := p.check(1, "run", "--clean")
		p.equal(p.read(both, "quarantine", listOrders), quarantinedOrders)
		p.equal(p.read(both, "clean", listOrders), cleanOrders)
		p.equal(len(p.files("state/quarantine/orders")), 2)

		p.write("rules.yml", ordersHead+"  - {id: ever, kind: unique, col: id, partition: none}")
		p.equal(p.read(p.check(1, "run"), "quarantine", listOrders), "1|5|a|x|ever\n1|5|a|y|ever\n2|9|a|x|ever\n6|1|a|x|ever")
		p.write("rules.yml", ordersHead+"  - {id: some, kind: unique, col: id, where: \"note = 'x'\"}")
		p.equal(p.read(p.check(1, "run"), "quarantine", listOrders), "1|5|a|x|some")
	})
}

func TestRepeatsAcrossShards(t *testing.T) {
	p := project{T: t, engine: "clickhouse", dir: t.TempDir()}
	first, second, _ := strings.Cut(ordersRows, " ('2027-01-02', 1, 5, 'a', 'x'),")
	shards := testengine.TwoShards(t)
	for i, rows := range []string{first + second, "('2027-01-02', 1, 5, 'a', 'x')"} {
		p.dsn = shards[i]
		p.create("part", ordersColumns, rows)
	}
	p.exec("CREATE TABLE orders AS part ENGINE = Distributed(two_shards, currentDatabase(), part)")
	p.create("shops", "shop VARCHAR", "('a')")
	p.write("rules.yml", ordersRules)
	p.equal(p.read(p.check(1, "run"), "quarantine", listOrders), quarantinedOrders)
	p.equal(p.read(p.check(1, "run", "--clean"), "clean", listOrders), cleanOrders)
}

func TestCleanRowsAreWithheld(t *testing.T) {
	p := newProject(t, "duckdb")
	p.createOrders()
	for reason, rules := range map[string]string{
		"typo could not be checked":           ordersRules + "  - {id: typo, kind: not_null, col: nothing}",
		"size fails the partition as a whole": ordersRules + `  - {id: size, kind: fixed, metric: row_count, expect: "> 99"}`,
		"on_fail is not quarantine":           strings.Replace(ordersRules, "quarantine", "block", 1),
	} {
		p.write("rules.yml", rules)
		if notes := p.check(1, "run", "--clean").Notes; len(notes) != 1 || !strings.HasSuffix(notes[0], reason) {
			t.Errorf("%s: the notes are %q", reason, notes)
		}
	}
	p.write("rules.yml", ordersRules)
	p.equal(p.check(0, "run", "--clean", "--rule", "noted").Notes, "[no clean rows are exported: only some of the rules ran]")
	p.equal(p.files("state/clean"), "[]")
	p.equal(len(p.files("state/quarantine")), 2)
}

func TestATestRunWritesOnlyToOut(t *testing.T) {
	p := newProject(t, "duckdb")
	p.createOrders()
	p.equal(p.check(1, "test").Exports, "[]")
	p.equal(p.files("state"), "[]")
	p.check(1, "test", "--out", p.path("out"))
	p.equal(len(p.files("out/quarantine/orders")), 1)
}

func TestChangedRowsLeaveNoFile(t *testing.T) {
	p := newProject(t, "")
	source := func(_ measure.Query, visit func([]any) error) error { return visit([]any{"7", "1"}) }
	for _, c := range []struct{ rows, failing int64 }{{2, 1}, {1, 2}} {
		_, _, err := quarantine.Write(source, quarantine.Partition{
			Columns: []measure.Column{{Name: "id", Type: measure.BigInt}}, Rows: c.rows, Clean: true,
			Causes: []quarantine.Cause{{Name: "r", Failing: measure.Never(), Blocks: true, Rows: &c.failing}},
		}, quarantine.Destination{Dir: p.dir, Table: "t"})
		p.equal(errors.Is(err, plan.ErrChanged), true)
		p.equal(p.files(""), "[]")
	}
}
