package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// floor reads every value of the checked columns and judges nothing.
func floor() contender {
	c := plainSQL("floor", "sql/floor.sql", false, duckDB, postgres, clickHouse)
	c.partial = true
	return c
}

// singleSelect is the one statement that Soda would send, if it supported ClickHouse.
func singleSelect() contender {
	return plainSQL("single-select", "sql/clickhouse_checks.sql", false, clickHouse)
}

func queryPerRule() contender {
	return plainSQL("query-per-rule", "sql/clickhouse_checks.sql", true, clickHouse)
}

// plainSQL selects a file's expressions, one to a line, from the partition: together, or each by itself.
func plainSQL(name, file string, apart bool, engines ...string) contender {
	return contender{name: name, engines: engines, prepare: func(t *trial) (*job, error) {
		sqlrun, err := t.program(sqlrunPackage)
		if err != nil {
			return nil, err
		}
		text, err := render(file, t)
		if err != nil {
			return nil, err
		}
		lists := strings.Split(strings.TrimSpace(text), "\n")
		if !apart {
			lists = []string{strings.Join(lists, ",\n")}
		}
		var script []byte
		for _, list := range lists {
			script = fmt.Appendf(script, "SELECT %s FROM %s WHERE ds = '2027-01-02';\n\n", list, t.Table)
		}
		dsn := t.DSN
		if t.Engine == duckDB {
			dsn += "?access_mode=read_only"
		}
		path := filepath.Join(t.dir, "script.sql")
		return &job{argv: []string{sqlrun, dsn, path}, read: readColumns}, os.WriteFile(path, script, 0o644)
	}}
}

// readColumns takes a column named passed_CHECK as a verdict, and ignores those named read_COLUMN.
func readColumns(stdout []byte) (findings, error) {
	var columns map[string]float64
	err := json.Unmarshal(stdout, &columns)
	found := findings{}
	for name, value := range columns {
		if check, ok := strings.CutPrefix(name, "passed_"); ok {
			found[check] = finding{Passed: new(value == 1)}
		} else if !strings.HasPrefix(name, "read_") {
			found[name] = finding{Value: &value}
		}
	}
	return found, err
}
