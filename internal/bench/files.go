package main

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

// files are templates with << >> for delimiters, since dbt and dqgate have their own use for braces.
//
//go:embed files
var files embed.FS

func render(name string, data any) (string, error) {
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
	parsed, err := template.New(filepath.Base(name)).Delims("<<", ">>").
		Funcs(template.FuncMap{"quote": quote, "mod": func(a, b int) int { return a % b }}).ParseFS(files, "files/"+name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, data)
	return text.String(), err
}

// unpack renders a file, or a folder of them, to the same name under dir, and returns that path.
func unpack(name, dir string, data any) (string, error) {
	err := fs.WalkDir(files, "files/"+name, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path = strings.TrimPrefix(path, "files/")
		text, err := render(path, data)
		if err != nil {
			return err
		}
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, []byte(text), 0o644)
	})
	return filepath.Join(dir, name), err
}
