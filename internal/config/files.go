package config

import (
	"os"
	"path/filepath"
	"strings"

	"dqgate/internal/yamlfile"
)

// location is a rule file, a folder of them or a glob.
type location struct {
	path    string
	namedAt *yamlfile.Node // in the project file, or nil
}

func (l *loader) loadRuleFiles(locations []location) {
	seen := map[string]bool{}
	if l.File != "" {
		seen[realPath(anchor(l.File, l.cwd))] = true
	}
	for _, at := range locations {
		if _, unsaved := l.options.Unsaved[at.path]; unsaved {
			l.loadFile(at.path)
			continue
		}
		paths := []string{at.path}
		if _, err := os.Stat(at.path); err != nil {
			paths, _ = filepath.Glob(at.path) // a malformed glob matches nothing
		}
		found := 0
		for _, path := range paths {
			found += l.walk(path, true, seen)
		}
		if found > 0 {
			continue
		}
		message, hint := "no rule file is there", "rule files end in .yml or .yaml; `dqgate init --source DSN` writes some"
		if len(paths) == 0 {
			message = "there is no such rule file or folder"
		}
		if at.namedAt != nil {
			l.report(at.namedAt.Problem(l.display(at.path)+": "+message, hint))
		} else {
			l.report(l.fileProblem(at.path, message, hint))
		}
	}
	if len(l.Tables) == 0 && len(l.problems) == 0 && !l.options.Lint {
		l.report(yamlfile.Problem{Message: "the files hold no table to check", Hint: "name a rule file, or a pipeline with a validate stage"})
	}
}

// walk loads a file, or those in a folder, and returns how many YAML files it met. It follows links, as a mounted
// ConfigMap needs, and loads no file twice.
func (l *loader) walk(path string, named bool, seen map[string]bool) (found int) {
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	extension := strings.ToLower(filepath.Ext(path))
	if !named && (strings.HasPrefix(filepath.Base(path), ".") || !isFolder && extension != ".yml" && extension != ".yaml") {
		return 0
	}
	real := realPath(path)
	if seen[real] {
		return 1
	}
	seen[real] = true
	if !isFolder {
		l.loadFile(path)
		return 1
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		l.report(yamlfile.Problem{Message: err.Error()})
		return 1
	}
	for _, entry := range entries {
		found += l.walk(filepath.Join(path, entry.Name()), false, seen)
	}
	return found
}

// folderAmong is the first folder whose every .yml file the locations take in.
func folderAmong(locations []location) string {
	for _, at := range locations {
		if folder, name := filepath.Split(at.path); name == "*.yml" || name == "*" {
			at.path = filepath.Clean(folder)
		}
		if extension := filepath.Ext(at.path); extension != ".yml" && extension != ".yaml" && !strings.ContainsAny(at.path, "*?") {
			return at.path
		}
	}
	return ""
}

func realPath(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

// loadFile tells the forms of file apart by their top-level keys.
func (l *loader) loadFile(path string) {
	documents, ok := l.read(path)
	if ok && len(documents) == 0 {
		l.report(l.fileProblem(path, "the file is empty", "give it a `table` and its `rules`, or remove it"))
	}
	for _, n := range documents {
		isTable := n.Get("table") != nil || n.Get("query") != nil
		switch {
		case n.Get("layers") != nil || n.Get("stage") != nil:
			l.loadPipeline(n, path)
		case !isTable && n.Get("columns") != nil && n.Get("rules") == nil:
			l.contractAt(path)
		case !isTable && (n.Get("sources") != nil || n.Get("channels") != nil):
			l.report(l.fileProblem(path, "this is a project file, not a rule file", "name it with --config"))
		default:
			l.loadTable(n, path)
		}
	}
}
