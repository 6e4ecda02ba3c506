package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/unit"
)

// Contract is a versioned description of a table.
type Contract struct {
	Name        string           `yaml:"name" doc:"The contract's name."`
	Version     string           `yaml:"version" doc:"The contract's version."`
	Description string           `yaml:"description" doc:"What the table holds."`
	Columns     []ContractColumn `yaml:"columns" required:"true" doc:"The table's columns."`
	Keys        [][]string       `yaml:"keys" doc:"Primary keys. An inner list is one composite key."`
}

// ContractColumn is one column of a contract.
type ContractColumn struct {
	Name        string       `yaml:"name" required:"true" doc:"The column's name."`
	Type        ContractType `yaml:"type" required:"true" doc:"integer, int64, float, float32, decimal, decimal(12,2), number, string, boolean, date, time, timestamp, timestamptz, uuid or any."`
	Nullable    *bool        `yaml:"nullable" doc:"With false, no row may hold NULL. The default is true."`
	Unit        *unit.Unit   `yaml:"unit" doc:"The SI unit of the column's values."`
	Role        string       `yaml:"role" enum:"split,object,time,scene,stratum" doc:"The column's part in leakage rules and stratified samples."`
	Description string       `yaml:"description" doc:"What the column holds."`
}

// Role names the columns that have the role. A nil contract has none.
func (c *Contract) Role(role string) (names []string) {
	if c == nil {
		return nil
	}
	for _, column := range c.Columns {
		if column.Role == role {
			names = append(names, column.Name)
		}
	}
	return names
}

// Column is the named column, or nil.
func (c *Contract) Column(name string) *ContractColumn {
	if c == nil {
		return nil
	}
	i := slices.IndexFunc(c.Columns, func(column ContractColumn) bool { return column.Name == name })
	if i < 0 {
		i = slices.IndexFunc(c.Columns, func(column ContractColumn) bool { return strings.EqualFold(column.Name, name) })
	}
	if i < 0 {
		return nil
	}
	return &c.Columns[i]
}

// Validate checks that columns are named once, and that keys name columns.
func (c *Contract) Validate() []Complaint {
	v := &Validation{}
	for i, column := range c.Columns {
		if c.Column(column.Name) != &c.Columns[i] {
			v.complain("columns", "", "the column %s is listed twice", column.Name)
		}
	}
	for _, name := range slices.Concat(c.Keys...) {
		if c.Column(name) == nil {
			v.complain("keys", "", "the key column %s is not among the contract's columns", name)
		}
	}
	return v.complaints
}

// ContractType is a type name that means the same on every engine.
type ContractType string

var typeSynonyms = map[string]string{
	"int": "integer", "smallint": "int16", "bigint": "int64", "double": "float64", "real": "float32",
	"numeric": "decimal", "text": "string", "varchar": "string", "bool": "boolean", "datetime": "timestamp",
}

// UnmarshalText accepts the usual SQL synonyms too.
func (t *ContractType) UnmarshalText(text []byte) error {
	name := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	word, size, sized := strings.Cut(name, "(")
	if synonym, ok := typeSynonyms[word]; ok {
		name = synonym
		if sized && synonym != "string" {
			name += "(" + size
		}
	}
	known, _ := regexp.MatchString(`^(any|number|integer|u?int(8|16|32|64|128|256)|float(32|64)?|decimal(\(\d+,\d+\))?|`+
		`string|boolean|date|time|timestamp|timestamptz|uuid)$`, name)
	if !known {
		return fmt.Errorf("%q is not a type: use integer, float, decimal(12,2), number, string, boolean, date, time, timestamp, timestamptz, uuid or any", text)
	}
	*t = ContractType(name)
	return nil
}

func (t ContractType) accepts(actual measure.Type) bool {
	return t == "any" || (t == "number" && actual.Numeric()) || string(t) == string(actual.Class) || string(t) == actual.String()
}
