package suggest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/partition"
)

// SchemaFile is the JSON Schema's name in a project.
const SchemaFile = "dqgate.schema.json"

// newSource is the source's name in a new project.
const newSource = "warehouse"

// Options is what the command line says.
type Options struct {
	// Config is the project file. If empty, it is looked for as usual, and else made in the working directory.
	Config string
	// Source is a name or a DSN. Files need none.
	Source string
	// At is the scheduled time of the newest partition to learn from. If empty, that is the newest complete one.
	At string
	// Timezone, if set, replaces the project's.
	Timezone string
	// Partition, if set, replaces the search for one.
	Partition partition.Spec
}

// Workspace is a project that rule files are added to. It need not exist yet.
type Workspace struct {
	// Written lists the files that have been made.
	Written []string
	// Variables names the environment variables that stand for the DSN's secrets in those files.
	Variables []string

	options Options
	cwd     string
	project *config.Project
	// file is the project file's path, and unsaved its text if it is yet to be written.
	file      string
	unsaved   []byte
	zone      *time.Location
	scheduled time.Time
}

// Open reads the project, or drafts one. It writes nothing, and opens no connection.
func Open(options Options) (*Workspace, error) {
	w := &Workspace{options: options}
	var err error
	if w.cwd, err = os.Getwd(); err != nil {
		return nil, err
	}
	if err := w.openProject(); err != nil {
		return nil, err
	}
	if w.zone = w.project.Zone; options.Timezone != "" {
		if w.zone, err = time.LoadLocation(options.Timezone); err != nil || options.Timezone == "Local" {
			return nil, fmt.Errorf("--timezone: unknown time zone %s; write an IANA name such as Asia/Shanghai", options.Timezone)
		}
	}
	if w.scheduled = time.Now().In(w.zone).Truncate(time.Second); options.At != "" {
		if w.scheduled, err = partition.ParseTime(options.At, w.zone); err != nil {
			return nil, fmt.Errorf("--at: %w", err)
		}
	}
	if _, varies := options.Partition.Cycle(); !varies && !options.Partition.IsZero() && !options.Partition.None() {
		return nil, errors.New("--partition-by takes an expression such as 'ds=$[yyyy-mm-dd-1]', in single quotes, or none")
	}
	if w.project.RuleFolder == "" {
		return nil, fmt.Errorf("`rules` in %s names no folder for a new rule file; add one", w.display(w.file))
	}
	if w.unsaved != nil {
		w.unsaved = []byte(w.renderProject())
		w.project, err = config.Load(w.loading(config.Options{NoRules: true}))
	}
	return w, err
}

func (w *Workspace) openProject() (err error) {
	if w.file = w.options.Config; w.file != "" {
		w.file, _ = filepath.Abs(w.file) // it fails only without a working directory
		if info, err := os.Stat(w.file); err == nil && info.IsDir() || err != nil && filepath.Ext(w.file) == "" {
			w.file = filepath.Join(w.file, config.FileName)
		}
		if !exists(w.file) {
			w.unsaved = []byte{}
		}
	}
	if w.project, err = config.Load(w.loading(config.Options{NoRules: true})); err != nil {
		return err
	}
	if w.file == "" && w.project.File == "" {
		w.file, w.unsaved = filepath.Join(w.cwd, config.FileName), []byte{}
	} else if w.file == "" {
		w.file = filepath.Join(w.project.Dir, filepath.Base(w.project.File))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// loading completes options with the project file as it is or will be. The source is as typed, secrets and all.
func (w *Workspace) loading(options config.Options) config.Options {
	options.Config, options.Source, options.Unsaved = w.file, w.options.Source, map[string][]byte{}
	if w.unsaved != nil {
		options.Unsaved[w.file] = w.unsaved
	}
	return options
}

// load reads the project with one rule file that is not saved.
func (w *Workspace) load(path, text string) (*config.Project, error) {
	options := w.loading(config.Options{Files: []string{path}})
	options.Unsaved[path] = []byte(text)
	return config.Load(options)
}

func (w *Workspace) redact(text string) string { return (&gate.Gate{Project: w.project}).Redact(text) }

func (w *Workspace) renderProject() string {
	text := w.editorLine(w.file) + "timezone: " + w.zone.String() + "  # of partitions, --at, and timestamps without a zone\n"
	if w.options.Source != "" {
		text += "sources:\n  " + newSource + ": " + scalar(w.dsnFor(w.file)) + "\n"
	}
	return text + `
# To hear of a blocked partition:
# channels:
#   oncall: {type: webhook, url: "${ONCALL_URL}"}
# subscriptions:
#   - {tables: ["*"], when: [fail, error], to: [oncall]}
`
}

// dsnFor is the source's DSN as the file may hold it.
func (w *Workspace) dsnFor(file string) string {
	dsn, variables := config.PortableDSN(w.options.Source, w.cwd, filepath.Dir(file))
	w.Variables = slices.Compact(variables)
	return dsn
}

// sourceFor is what a rule file calls the source. A project file that lacks it is left as it is.
func (w *Workspace) sourceFor(file string) string {
	if w.unsaved != nil {
		return newSource
	}
	if slices.Contains(w.project.SourceNames(), w.project.Source) {
		return w.project.Source
	}
	return w.dsnFor(file)
}

// editorLine points an editor's YAML language server at the schema.
func (w *Workspace) editorLine(file string) string {
	return "# yaml-language-server: $schema=" + config.PortablePath(SchemaFile, w.project.Dir, filepath.Dir(file)) + "\n"
}

func (w *Workspace) display(path string) string {
	if relative, err := filepath.Rel(w.cwd, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// save writes a rule file, after the project's own files if they are missing.
func (w *Workspace) save(path, text string) error {
	if w.unsaved != nil && !slices.Contains(w.Written, w.display(w.file)) {
		if err := w.create(w.file, w.unsaved); err != nil {
			return err
		}
	}
	if err := w.create(filepath.Join(w.project.Dir, SchemaFile), config.Schema()); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return w.create(path, []byte(text))
}

// create writes a new file whole, or leaves none.
func (w *Workspace) create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	w.Written = append(w.Written, w.display(path))
	return nil
}
