package quarantine

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"dqgate/internal/result"
	"dqgate/internal/staged"
)

// Format is a kind of file, and its suffix.
type Format string

// The formats.
const (
	Parquet Format = "parquet"
	CSV     Format = "csv"
)

// Formats lists every format, the default first.
func Formats() []Format { return []Format{Parquet, CSV} }

// Destination says where one partition's files go: to Dir/KIND/TABLE/PARTITION.TIME-RANDOM.FORMAT.
type Destination struct {
	Dir, Table, Partition string
	Format                Format
}

// paths gives both kinds of file the same name, which no other export has, and which sorts by time.
func (d Destination) paths() func(kind string) string {
	name := plainName(d.Partition) + "." + time.Now().UTC().Format("20060102T150405Z") + "-" + strings.ToLower(rand.Text()[:8])
	// Readers would take a folder named key=value for a column.
	table := strings.ReplaceAll(plainName(d.Table), "=", "_")
	return func(kind string) string { return filepath.Join(d.Dir, kind, table, name+"."+string(d.Format)) }
}

// plainName is one short, visible part of a path, which needs no quotes in a shell or a glob.
func plainName(text string) string {
	const longest = 150
	text = strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".-=", r) {
			return r
		}
		return '_'
	}, text), "._-")
	if text == "" {
		return "unnamed"
	}
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}

// cell is a value as the engine spells it.
type cell struct {
	text string
	null bool
}

type encoder interface {
	write(cells []cell) error
	close() error
}

// file is an export that is being written.
type file struct {
	result.Export
	staged  *staged.File
	encoder encoder
}

func createFile(kind, path string, format Format, columns []column) (*file, error) {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return nil, err
	}
	f := &file{Kind: kind, Path: path}
	if f.staged, err = staged.Create(path); err != nil {
		return nil, err
	}
	if format == CSV {
		f.encoder = newCSVEncoder(f.staged, columns)
	} else {
		f.encoder = newParquetEncoder(f.staged, columns)
	}
	return f, nil
}

func (f *file) write(cells []cell) error {
	f.Rows++
	return f.encoder.write(cells)
}

// publish names all of the files, or none.
func publish(files []*file) (exports []result.Export, err error) {
	for _, f := range files {
		if err = f.encoder.close(); err != nil {
			return nil, err
		}
		if f.SHA256, err = f.staged.Seal(); err != nil {
			return nil, err
		}
	}
	for _, f := range files {
		if err := f.staged.Publish(); err != nil {
			Remove(exports)
			return nil, err
		}
		exports = append(exports, f.Export)
	}
	return exports, nil
}

// Remove deletes files that no run is going to record.
func Remove(exports []result.Export) {
	for _, e := range exports {
		_ = os.Remove(e.Path)
	}
}
