// Package quarantine streams a partition's failing rows, and on request its clean ones, to files.
// One statement reads both, so together they are exactly the partition.
package quarantine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dqgate/internal/measure"
	"dqgate/internal/plan"
	"dqgate/internal/result"
)

// The kinds of export.
const (
	KindQuarantine = "quarantine"
	KindClean      = "clean"
)

// rulesColumn is added to quarantined rows, and names the rules that each one broke.
const rulesColumn = "dq_rules"

// Cause is a rule that some rows break.
type Cause struct {
	Name string
	// Failing holds for its rows, and so for the first row of a repeated key too, which is spared here.
	Failing measure.Expr
	// Blocks is set where its rows are quarantined. Other causes are only named beside those.
	Blocks bool
	// WholeTable is set where the rule read beyond the partition.
	WholeTable bool
	// Rows is how many rows of the partition the rule counted, if it did.
	Rows *int64
}

// Partition is the rows to export.
type Partition struct {
	Slice   measure.Slice
	Columns []measure.Column
	// Rows is how many the run counted.
	Rows   int64
	Causes []Cause
	// Clean asks for the rows that break no blocking cause too.
	Clean bool
}

// Source runs a query, and passes on its rows one by one.
type Source func(q measure.Query, visit func(row []any) error) error

// Write exports the partition. There is no quarantine file without a row for it. The notes are for the user.
// If the rows are not those that the run counted, the error is plan.ErrChanged. After an error no file is left.
func Write(source Source, p Partition, to Destination) (exports []result.Export, notes []string, err error) {
	to.Format = cmp.Or(to.Format, Parquet)
	formsOf := parquetForms
	if to.Format == CSV {
		formsOf = csvForms
	}
	columns := make([]column, len(p.Columns))
	for i, c := range p.Columns {
		columns[i] = column{name: c.Name, typ: c.Type, forms: formsOf(c.Expr())}
	}
	var loosened []string
	for {
		s := &split{Partition: p, marks: p.marks(), format: to.Format, path: to.paths(), columns: columns}
		exports, err = s.run(source)
		if unfit, ok := errors.AsType[unfitError](err); ok && unfit.column < len(columns) {
			c := &columns[unfit.column]
			if c.forms = c.forms[1:]; !slices.Contains(loosened, c.name) {
				loosened = append(loosened, c.name)
			}
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		for _, c := range columns {
			if slices.Contains(loosened, c.name) {
				notes = append(notes, fmt.Sprintf("%s is written as %s, since its usual Parquet type cannot hold one of its values", c.name, c.form().node.Type()))
			}
		}
		if s.formulas {
			notes = append(notes, "the CSV keeps exact values, and some begin like a formula: in a spreadsheet, import it as text and do not open it")
		}
		return exports, notes, nil
	}
}

// split is one pass over the rows.
type split struct {
	Partition
	marks   marks
	format  Format
	path    func(kind string) string
	columns []column

	quarantined, clean *file
	cells              []cell
	broken             []string
	// seen counts the rows, and breaking those of each cause.
	seen     int64
	breaking []int64
	formulas bool
}

func (s *split) run(source Source) (exports []result.Export, err error) {
	defer func() {
		for _, f := range s.files() {
			f.staged.Discard()
		}
	}()
	if s.Clean {
		if s.clean, err = createFile(KindClean, s.path(KindClean), s.format, s.columns); err != nil {
			return nil, err
		}
	}
	s.breaking = make([]int64, len(s.Causes))
	if err := source(s.marks.query(s.columns), s.take); err != nil {
		return nil, err
	}
	if err := s.verify(); err != nil {
		return nil, err
	}
	return publish(s.files())
}

func (s *split) files() []*file {
	return slices.DeleteFunc([]*file{s.quarantined, s.clean}, func(f *file) bool { return f == nil })
}

func (s *split) take(row []any) (err error) {
	s.seen, s.cells, s.broken = s.seen+1, s.cells[:0], s.broken[:0]
	for _, value := range row {
		c, err := cellOf(value)
		if err != nil {
			return err
		}
		s.cells = append(s.cells, c)
	}
	values, flags, blocked := s.cells[:len(s.columns)], s.cells[len(s.columns):], false
	for i, cause := range s.Causes {
		if slices.ContainsFunc(s.marks.of[i], func(mark int) bool { return flags[mark].text != "" }) {
			s.breaking[i]++
			s.broken, blocked = append(s.broken, cause.Name), blocked || cause.Blocks
		}
	}
	if !blocked && !s.Clean {
		return nil
	}
	s.formulas = s.formulas || s.format == CSV && holdsFormula(s.columns, values)
	if !blocked {
		return s.clean.write(values)
	}
	if s.quarantined == nil {
		if s.quarantined, err = createFile(KindQuarantine, s.path(KindQuarantine), s.format, withRules(s.columns)); err != nil {
			return err
		}
	}
	return s.quarantined.write(append(values, cell{text: strings.Join(s.broken, "; ")}))
}

func cellOf(value any) (cell, error) {
	switch v := value.(type) {
	case nil:
		return cell{null: true}, nil
	case string:
		return cell{text: v}, nil
	case []byte:
		return cell{text: string(v)}, nil
	case *string:
		if v == nil {
			return cell{null: true}, nil
		}
		return cell{text: *v}, nil
	default:
		return cell{}, fmt.Errorf("the driver sent a %T in place of text", value)
	}
}

// withRules adds the column of broken rules, under a name that the table does not have.
func withRules(columns []column) []column {
	name := rulesColumn
	for slices.ContainsFunc(columns, func(c column) bool { return strings.EqualFold(c.name, name) }) {
		name += "_"
	}
	return append(slices.Clip(columns), column{name: name, typ: measure.Varchar, forms: []form{textForm(measure.Expr{})}})
}

// verify compares the rows that were read with those that the run counted.
func (s *split) verify() error {
	if s.Clean && s.seen != s.Rows {
		return fmt.Errorf("%w: %d rows were checked, and %d exported", plan.ErrChanged, s.Rows, s.seen)
	}
	for i, cause := range s.Causes {
		if cause.Blocks && cause.Rows != nil && *cause.Rows != s.breaking[i] {
			return fmt.Errorf("%w: %d rows failed %s, and %d were exported", plan.ErrChanged, *cause.Rows, cause.Name, s.breaking[i])
		}
	}
	return nil
}
