package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// scenario is tables of any shape, with checks that are written once for both dqgate and Soda.
type scenario struct {
	// script, under files/scenarios, makes the tables in DuckDB.
	script string
	// Scale multiplies the rows; Dir is where the script may write files.
	Scale float64
	Dir   string
	// rows is the size of the largest partition at scale 1.
	rows   int
	tables []checkedTable
}

// checkedTable is one table's checks.
type checkedTable struct {
	name string
	// files, if set, is a folder under Dir that dqgate reads in place of the table, which is a view of it.
	files string
	// partition is dqgate's expression, and filter the same rows in SQL.
	partition, filter string
	checks            []check
}

type keys = map[string]any

// check is one rule, and the Soda check that means the same, under its column or else the table.
type check struct {
	rule             keys
	column, sodaKind string
	soda             keys
}

func missing(column string) check {
	return check{keys{"kind": "not_null", "col": column}, column, "missing", keys{}}
}

func duplicate(columns ...string) check {
	rule := keys{"kind": "unique", "cols": [][]string{columns}}
	if len(columns) == 1 {
		return check{rule, columns[0], "duplicate", keys{}}
	}
	return check{rule, "", "duplicate", keys{"columns": columns}}
}

func within(column string, low, high float64) check {
	return check{keys{"kind": "range", "col": column, "rule": fmt.Sprintf("[%v, %v]", low, high)}, column, "invalid", keys{"valid_min": low, "valid_max": high}}
}

func oneOf(column string, values ...string) check {
	return check{keys{"kind": "enum", "col": column, "values": values}, column, "invalid", keys{"valid_values": values}}
}

func matching(column, regex string) check {
	return check{keys{"kind": "pattern", "col": column, "regex": regex}, column, "invalid", keys{"valid_format": keys{"name": column, "regex": "^" + regex + "$"}}}
}

func atMostLong(column string, length int) check {
	return check{keys{"kind": "length", "col": column, "rule": fmt.Sprint("<= ", length)}, column, "invalid", keys{"valid_max_length": length}}
}

func above(function, column string, limit float64) check {
	return check{keys{"kind": "fixed", "metric": function + "(" + column + ")", "expect": fmt.Sprint("> ", limit)},
		column, "aggregate", keys{"function": function, "threshold": keys{"must_be_greater_than": limit}}}
}

func holds(condition string) check {
	return check{keys{"kind": "condition", "sql": condition}, "", "failed_rows", keys{"expression": "NOT coalesce(" + condition + ", false)"}}
}

func refers(column, table, parent string) check {
	return check{keys{"kind": "reference", "col": column, "to": keys{"table": table, "col": parent}},
		column, "invalid", keys{"valid_reference_data": keys{"dataset": "SCHEMA/" + table, "column": parent}}}
}

func (t checkedTable) checkName(i int) string { return fmt.Sprintf("%s_%d", t.name, i) }

// writeRules writes dqgate's rule file. JSON is YAML.
func (s *scenario) writeRules(path string) error {
	var text []byte
	for _, t := range s.tables {
		document := keys{"table": t.name, "nodes": []string{"load"}}
		if t.files != "" {
			document["table"] = filepath.Join(s.Dir, t.files) + "/"
		}
		if t.partition != "" {
			document["partition"] = t.partition
		}
		var rules []keys
		for i, c := range t.checks {
			c.rule["id"] = t.checkName(i)
			rules = append(rules, c.rule)
		}
		document["rules"] = rules
		encoded, err := json.MarshalIndent(document, "", " ")
		if err != nil {
			return err
		}
		text = fmt.Appendf(text, "---\n%s\n", encoded)
	}
	return os.WriteFile(path, text, 0o644)
}

// writeContracts writes a Soda contract for each table of the schema.
func (s *scenario) writeContracts(dir, schema string) error {
	for _, t := range s.tables {
		var columns []keys
		var ofTable []keys
		position := map[string]int{}
		for i, c := range t.checks {
			c.soda["name"], c.soda["qualifier"] = t.checkName(i), fmt.Sprint("q", i)
			if c.column == "" {
				ofTable = append(ofTable, keys{c.sodaKind: c.soda})
				continue
			}
			if _, listed := position[c.column]; !listed {
				position[c.column], columns = len(columns), append(columns, keys{"name": c.column, "checks": []keys{}})
			}
			column := columns[position[c.column]]
			column["checks"] = append(column["checks"].([]keys), keys{c.sodaKind: c.soda})
		}
		contract := keys{"dataset": "SCHEMA/" + t.name, "columns": columns}
		if ofTable != nil {
			contract["checks"] = ofTable
		}
		if t.filter != "" {
			contract["filter"] = t.filter
		}
		encoded, err := json.Marshal(contract)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "contract-"+t.name+".yml"), []byte(strings.ReplaceAll(string(encoded), "SCHEMA", schema)), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// generate makes the tables, once, and returns their DuckDB file and a name that changes with their contents.
func (s *scenario) generate(l *lab) (path, name string, err error) {
	source, _ := files.ReadFile("files/scenarios/" + s.script) // embedded, so it cannot fail
	digest := sha256.Sum256(fmt.Append(source, s.Scale))
	name = fmt.Sprintf("dqgate_%s_%x", strings.TrimSuffix(s.script, ".sql"), digest[:4])
	s.Dir = filepath.Join(l.cache, name)
	path, partial := filepath.Join(s.Dir, "bench.duckdb"), filepath.Join(s.Dir, "partial.duckdb")
	if exists(path) {
		return path, name, nil
	}
	log.Print("generating ", name)
	if err := errors.Join(os.RemoveAll(s.Dir), os.MkdirAll(s.Dir, 0o755)); err != nil {
		return "", "", err
	}
	script, err := render("scenarios/"+s.script, s)
	if err == nil {
		err = l.sql("duckdb:"+partial, script)
	}
	if err != nil {
		return "", "", err
	}
	return path, name, os.Rename(partial, path)
}
