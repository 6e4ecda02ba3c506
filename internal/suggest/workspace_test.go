package suggest

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/partition"
	"dqgate/internal/result"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSecretsBecomeVariables(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("MINE", "hunter2")
	for dsn, want := range map[string]string{
		"postgres://ann:hunter2@db/shop":                   "postgres://ann:${DQGATE_PASSWORD}@db/shop",
		"postgres://ann:hunter2%40x@db/shop?sslmode=allow": "postgres://ann:${DQGATE_PASSWORD}@db/shop?sslmode=allow",
		"https://ch/app?password=hunter2&username=ann":     "https://ch/app?password=${DQGATE_PASSWORD}&username=ann",
		"postgres://ann:${MINE}@db/shop":                   "postgres://ann:${MINE}@db/shop",
		"duckdb:lake.duckdb":                               "duckdb:../lake.duckdb",
	} {
		text := string(must(Open(Options{Source: dsn, Config: "sub/dqgate.yml"})).unsaved)
		wantText(t, text, true, `warehouse: "`+want+`"`)
		wantText(t, text, false, "hunter2")
	}
}

func TestAddsToAProjectAndOverwritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	exec(t, "duckdb:shop.duckdb", duck.table("a", 50, "n AS id"), duck.table("b", 50, "n AS id"), duck.table("c", 50, "n AS id"), duck.table("empty", 0, "n AS id"))
	mine := map[string]string{
		"dqgate.yml": "rules: checks\nsources: {other: 'duckdb:other.duckdb'}\n", SchemaFile: "{}",
		"checks/mine.yml": "table: a\nrules: [{kind: schema}]\n", "checks/b.yml": "table: z\nrules: [{kind: schema}]\n",
	}
	if err := os.Mkdir("checks", 0o700); err != nil {
		t.Fatal(err)
	}
	for path, text := range mine {
		write(t, path, text)
	}
	w := must(Open(Options{Source: "duckdb:shop.duckdb"}))
	targets := w.Targets([]string{"a", "b", "c", "c", "empty"})
	if len(targets) != 4 || targets[0].Existing != "checks/mine.yml" || targets[1].Existing != "checks/b.yml" {
		t.Fatalf("the targets are %+v", targets)
	}
	if _, err := w.Suggest(t.Context(), targets[1]); !errors.Is(err, fs.ErrExist) {
		t.Errorf("writing over a file: %v", err)
	}
	if _, err := w.Suggest(t.Context(), targets[3]); !errors.Is(err, ErrEmpty) {
		t.Errorf("an empty table: %v", err)
	}
	must(w.Suggest(t.Context(), targets[2]))
	if verdict := replay(t, gate.Request{Tables: []string{"c"}})[0].Verdict; verdict != result.Passed || !slices.Equal(w.Written, []string{"checks/c.yml"}) {
		t.Errorf("c %s, and the files written are %v", verdict, w.Written)
	}
	for path, text := range mine {
		if string(must(os.ReadFile(path))) != text {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestFilesNeedNoSource(t *testing.T) {
	t.Chdir(t.TempDir())
	exec(t, "duckdb:", duck.table("t", 300, "n AS id", duck.date("n / 30")+" AS ds"), "COPY t TO 'events' (FORMAT parquet, PARTITION_BY ds)", "COPY t TO 'my list.csv'")
	_, text := suggestFor(t, Options{At: "2026-01-06", Timezone: "Asia/Shanghai"}, "events")
	wantText(t, text, true, `table: "../events"`, "name: events", "from 5 partitions up to 2026-01-05", "$schema=../"+SchemaFile)
	_, text = suggestFor(t, Options{Partition: must(partition.ParseSpec("none"))}, "my list.csv")
	wantText(t, text, true, "name: my_list", "from 300 rows")
	for _, table := range replay(t, gate.Request{At: "2026-01-09"}) {
		if table.Verdict != result.Passed {
			t.Errorf("%s %s", table.Name, table.Verdict)
		}
	}
	if zone := must(config.Load(config.Options{})).Zone.String(); zone != "Asia/Shanghai" || !slices.Equal(must(os.ReadFile(SchemaFile)), config.Schema()) {
		t.Errorf("the zone is %s, or the schema differs", zone)
	}
}
