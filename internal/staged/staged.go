// Package staged writes a file under a hidden name, so that a full disk or a kill leaves nothing that looks complete.
package staged

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"path/filepath"
)

// File takes its name only when it is sealed and published. An error in writing it comes back from Seal too.
type File struct {
	*bufio.Writer
	path string
	file *os.File
	hash hash.Hash
}

// Create begins the file that is to be at the path. Defer Discard.
func Create(path string) (*File, error) {
	hidden := filepath.Join(filepath.Dir(path), "."+rand.Text()+".partial")
	file, err := os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, file: file, hash: sha256.New()}
	f.Writer = bufio.NewWriterSize(io.MultiWriter(file, f.hash), 1<<16)
	return f, nil
}

// Seal puts the content on disk, and returns its SHA-256.
func (f *File) Seal() (string, error) {
	err := errors.Join(f.Flush(), f.file.Sync(), f.file.Close())
	return hex.EncodeToString(f.hash.Sum(nil)), err
}

// Publish gives a sealed file its name.
func (f *File) Publish() error { return os.Rename(f.file.Name(), f.path) }

// Discard removes the file, unless it has been published.
func (f *File) Discard() {
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}
