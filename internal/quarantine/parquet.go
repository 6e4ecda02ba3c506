package quarantine

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
)

const (
	// groupBytes bounds a row group, which the writer holds in memory, by the size of its values as text.
	groupBytes = 16 << 20
	// batchRows is how many rows the writer is given at a time.
	batchRows = 256
)

// unfitError says that a column has a value which its form cannot hold.
type unfitError struct{ column int }

func (unfitError) Error() string { return "a value does not fit its Parquet type" }

type parquetEncoder struct {
	writer  *parquet.GenericWriter[any]
	forms   []form
	row     parquet.Row
	batch   []parquet.Row
	pending int
}

// inOrder is a group that keeps its fields in the table's order. A parquet.Group sorts them by name.
type inOrder struct {
	parquet.Group
	fields []parquet.Field
}

func (g inOrder) Fields() []parquet.Field { return slices.Clone(g.fields) }

func newParquetEncoder(w io.Writer, columns []column) encoder {
	e, root := &parquetEncoder{batch: make([]parquet.Row, 0, batchRows)}, inOrder{Group: parquet.Group{}}
	for _, c := range columns {
		node := parquet.Optional(c.form().node)
		if c.form().list {
			node = parquet.Optional(parquet.List(node))
		}
		root.Group[c.name] = node
		root.fields, e.forms = append(root.fields, parquet.Group{c.name: node}.Fields()...), append(e.forms, c.form())
	}
	// Plain values in version 1 pages are what every reader knows.
	e.writer = parquet.NewGenericWriter[any](w, parquet.NewSchema("rows", root), parquet.Compression(&parquet.Zstd), parquet.DataPageVersion(1),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), parquet.PageBufferSize(64<<10))
	return e
}

func (e *parquetEncoder) write(cells []cell) error {
	next := len(e.batch)
	e.row = e.batch[:next+1][next][:0]
	for i, c := range cells {
		if e.pending += len(c.text) + 1; !e.add(i, c) {
			return unfitError{i}
		}
	}
	if e.batch = append(e.batch, e.row); len(e.batch) < batchRows && e.pending < groupBytes {
		return nil
	}
	return e.writeBatch()
}

func (e *parquetEncoder) writeBatch() error {
	_, err := e.writer.WriteRows(e.batch)
	if e.batch = e.batch[:0]; err != nil || e.pending < groupBytes {
		return err
	}
	e.pending = 0
	return e.writer.Flush()
}

// The definition levels of an optional value, and of an optional list of them.
const (
	levelNull = iota
	levelPresent
	levelNullElement
	levelElement
)

func (e *parquetEncoder) add(column int, c cell) bool {
	f := &e.forms[column]
	put := func(value parquet.Value, repetition, definition int) {
		e.row = append(e.row, value.Level(repetition, definition, column))
	}
	if c.null {
		put(parquet.Value{}, 0, levelNull)
		return true
	}
	if !f.list {
		value, ok := f.parse(c.text)
		put(value, 0, levelPresent)
		return ok
	}
	items, ok := elements(c.text)
	if len(items) == 0 {
		put(parquet.Value{}, 0, levelPresent)
	}
	for i, item := range items {
		if item == nil {
			put(parquet.Value{}, min(i, 1), levelNullElement)
			continue
		}
		value, fits := f.parse(*item)
		put(value, min(i, 1), levelElement)
		ok = ok && fits
	}
	return ok
}

func (e *parquetEncoder) close() error {
	if err := e.writeBatch(); err != nil {
		return err
	}
	return e.writer.Close()
}
