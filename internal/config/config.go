// Package config reads the project file, rule files, contracts and pipeline files into checked values.
// It opens no connection.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dqgate/internal/alert"
	"dqgate/internal/rule"
	"dqgate/internal/yamlfile"
)

// Options is what the command line says about the files. Its paths are relative to the working directory.
type Options struct {
	// Config is the project file. If empty, it is looked for in the working directory and its parents.
	Config string
	// Files are rule files or folders, in place of the project's.
	Files []string
	// Source is a name or a DSN, in place of each table's own. Tables that are files keep theirs.
	Source string
	// History is a file or a DSN, in place of the project's.
	History string
	// NoRules reads the project file alone.
	NoRules bool
	// Lint makes warnings of what only a run needs: environment variables, and sources when none is defined.
	Lint bool
	// Unsaved holds the contents of files by their absolute paths, for Config and Files to name before they are written.
	Unsaved map[string][]byte
}

// Project is everything that the files say.
type Project struct {
	// Dir is the absolute path of the project file's folder, or else of the working directory.
	Dir string
	// File is the project file, or empty if there is none.
	File   string
	Zone   *time.Location
	Tables []*rule.Table
	// Source names the source of Options.Source, or else the project's only one. It may be empty.
	Source string
	// History is the absolute path of a SQLite file, or a DSN.
	History string
	// Channels holds those whose environment variables are set. See Channel and CheckChannels for the others.
	Channels      map[string]alert.Channel
	Subscriptions []alert.Subscription
	Warnings      Problems
	// Skipped lists the pipeline stages that are not checks.
	Skipped []Stage
	// Files lists every file that was read.
	Files []string
	// RuleFolder is the absolute path of the folder where a new rule file belongs, or empty if `rules` names none.
	RuleFolder string

	sources       map[string]source
	unsetChannels map[string]Problems
	secrets       []string
}

// Problems is the type of Load's error: every mistake found, each with its place.
type Problems = yamlfile.Problems

// Load reads a project. Its error is a Problems.
func Load(options Options) (*Project, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, Problems{{Message: err.Error()}}
	}
	l := &loader{
		options: options, cwd: cwd, stages: map[string]*rule.Table{},
		zones: map[string]*time.Location{}, contracts: map[string]*rule.Contract{}, labels: map[string]yamlfile.Position{},
		Project: &Project{
			Dir: cwd, Zone: time.UTC, Channels: map[string]alert.Channel{},
			sources: map[string]source{}, unsetChannels: map[string]Problems{},
			secrets: []string{os.Getenv("PGPASSWORD")},
		},
	}
	ruleFiles := l.loadProject()
	l.RuleFolder = folderAmong(ruleFiles)
	if !options.NoRules {
		l.loadRuleFiles(ruleFiles)
	}
	if len(l.problems) > 0 {
		return nil, l.problems.Sorted()
	}
	l.Warnings = l.Warnings.Sorted()
	return l.Project, nil
}

// Secrets returns the passwords and tokens that must appear in no output, plain and escaped, longest first.
func (p *Project) Secrets() []string {
	secrets := slices.DeleteFunc(slices.Clone(p.secrets), func(s string) bool { return s == "" })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(secrets)
}

type loader struct {
	*Project
	options  Options
	cwd      string
	problems Problems
	// unsure is set when the project file could not be read, so that its sources are not known.
	unsure    bool
	shown     func(line int) bool // whether a line of the project file lies outside the sections that hold secrets
	zones     map[string]*time.Location
	contracts map[string]*rule.Contract // by path; nil if it has problems
	labels    map[string]yamlfile.Position
	stages    map[string]*rule.Table // the first that checks each input
	ruleCount int
}

// report adds problems, and says whether there were none.
func (l *loader) report(problems ...yamlfile.Problem) bool {
	l.problems = append(l.problems, l.discreet(problems)...)
	return len(problems) == 0
}

func (l *loader) warn(problems ...yamlfile.Problem) {
	l.Warnings = append(l.Warnings, l.discreet(problems)...)
}

// reportComplaints puts each complaint at its key in the first of the nodes that has the key.
func (l *loader) reportComplaints(complaints []rule.Complaint, nodes ...*yamlfile.Node) {
	for _, c := range complaints {
		at := nodes[0]
		if i := slices.IndexFunc(nodes, func(n *yamlfile.Node) bool { return n.Nearest(c.Key) != n }); i >= 0 {
			at = nodes[i].Nearest(c.Key)
		}
		if c.Warning {
			l.warn(at.Problem(c.Message, c.Hint))
		} else {
			l.report(at.Problem(c.Message, c.Hint))
		}
	}
}

// read returns a file's documents, and whether it was read without a problem.
func (l *loader) read(path string) ([]*yamlfile.Node, bool) {
	if !slices.Contains(l.Files, l.display(path)) {
		l.Files = append(l.Files, l.display(path))
	}
	if text, ok := l.options.Unsaved[path]; ok {
		documents, problems := yamlfile.Parse(l.display(path), text)
		return documents, l.report(problems...)
	}
	documents, problems := yamlfile.Read(l.display(path))
	return documents, l.report(problems...)
}

// display shortens an absolute path that lies in the working directory.
func (l *loader) display(path string) string {
	if relative, err := filepath.Rel(l.cwd, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func (l *loader) fileProblem(path, message, hint string) yamlfile.Problem {
	return yamlfile.Problem{File: l.display(path), Message: message, Hint: hint}
}
