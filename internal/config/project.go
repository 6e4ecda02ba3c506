package config

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // slim containers have no zone files

	"dqgate/internal/yamlfile"
)

// FileName is the name of the project file.
const FileName = "dqgate.yml"

const (
	defaultRules   = "rules"
	defaultHistory = ".dqgate/history.db"
)

type projectFile struct {
	Timezone      string                    `yaml:"timezone" doc:"The IANA zone of --at, partitions and timestamps without a zone. The default is UTC."`
	Sources       map[string]string         `yaml:"sources" doc:"DSNs by name. ${NAME} reads the environment."`
	Rules         []string                  `yaml:"rules" doc:"Folders, files or globs of rule files. The default is rules/."`
	History       string                    `yaml:"history" doc:"A SQLite file or a postgres:// DSN. The default is .dqgate/history.db."`
	Channels      map[string]*yamlfile.Node `yaml:"channels" doc:"Where alerts can go, by name."`
	Subscriptions []*yamlfile.Node          `yaml:"subscriptions" doc:"Which results go to which channels."`
}

// loadProject reads the project file, if there is one, applies the options, and returns where the rule files are.
func (l *loader) loadProject() []location {
	var file projectFile
	root := l.readProject(&file)
	l.Zone = l.zone(root.Get("timezone"))
	l.loadSources(root.Get("sources"))
	l.loadHistory(root.Get("history"))
	l.loadChannels(file.Channels)
	l.loadSubscriptions(file.Subscriptions, file.Channels)

	var locations []location
	for _, path := range l.options.Files {
		locations = append(locations, location{path: anchor(path, l.cwd)})
	}
	if len(locations) > 0 || l.unsure {
		return locations
	}
	for _, n := range root.Get("rules").Elements() {
		if n.Kind == yamlfile.Scalar {
			locations = append(locations, location{anchor(n.Text, l.Dir), n})
		}
	}
	if len(file.Rules) == 0 {
		return []location{{path: filepath.Join(l.Dir, defaultRules)}}
	}
	return locations
}

func (l *loader) readProject(file *projectFile) *yamlfile.Node {
	path := findProject(l.cwd)
	if l.options.Config != "" {
		path = anchor(l.options.Config, l.cwd)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, FileName)
		}
	}
	if path == "" {
		return nil
	}
	l.Dir, l.File = filepath.Dir(path), l.display(path)
	documents, ok := l.read(path)
	if len(documents) == 0 {
		l.unsure = !ok
		return nil
	}
	root := documents[0]
	if len(documents) > 1 {
		l.report(documents[1].Problem("the project file is one document", "remove the line of ---; rules go in files of their own"))
	}
	if root.Get("table") != nil {
		l.unsure = true
		l.report(root.Pair("table").Key.Problem("this is a rule file, not a project file", "move it to the folder rules/, or name it after the command"))
		return nil
	}
	l.shown = func(line int) bool {
		section := ""
		for _, pair := range root.Pairs {
			if at := pair.Key.Position(); at.Line <= line && at.Column == 1 {
				section = pair.Key.Text
			}
		}
		return section == "timezone" || section == "rules" || section == "subscriptions"
	}
	if !l.report(yamlfile.Decode(root, file)...) || !ok {
		l.unsure = len(file.Sources) == 0
	}
	return root
}

// findProject returns the project file in dir or its nearest parent, or "".
func findProject(dir string) string {
	for _, name := range []string{FileName, "dqgate.yaml"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	if parent := filepath.Dir(dir); parent != dir {
		return findProject(parent)
	}
	return ""
}

var harmless = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\$\{\w+\}|type: \w+|\w+:( |$)|[ "'{}\[\],])*$`)
})

// discreet hides the lines of the project file that may hold a secret. A misspelt key does not show what its value
// is, so a line outside the harmless sections is shown only if it is all keys and variables.
func (l *loader) discreet(problems Problems) Problems {
	problems = slices.Clone(problems)
	for i, p := range problems {
		if p.File == l.File && (l.shown == nil || !l.shown(p.Line)) && !harmless().MatchString(p.Source) {
			problems[i].Source = ""
		}
	}
	return problems
}

// zone returns the time zone that a node names, or the project's if there is none.
func (l *loader) zone(n *yamlfile.Node) *time.Location {
	if n == nil || n.Kind != yamlfile.Scalar {
		return l.Zone
	}
	if strings.EqualFold(n.Text, "UTC") {
		return time.UTC
	}
	if l.zones[n.Text] == nil {
		zone, err := time.LoadLocation(n.Text)
		if err != nil || n.Text == "Local" || n.Text == "" {
			l.report(n.Problem("unknown time zone "+n.Text, "write an IANA name, in its own letter case: Asia/Shanghai, America/New_York, UTC"))
			return l.Zone
		}
		l.zones[n.Text] = zone
	}
	return l.zones[n.Text]
}

func (l *loader) loadHistory(n *yamlfile.Node) {
	switch {
	case l.options.History != "":
		l.setHistory(l.options.History, l.cwd, flagProblem("--history"))
	case n != nil && n.Kind == yamlfile.Scalar:
		l.setHistory(n.Text, l.Dir, n.Problem)
	default:
		l.History = filepath.Join(l.Dir, defaultHistory)
	}
}

func (l *loader) setHistory(text, dir string, problem problemAt) {
	var unset unsetError
	place := expandDSN(text, &unset)
	l.History = anchor(place, dir)
	l.secrets = append(l.secrets, dsnSecrets(place)...)
	switch {
	case unset != nil && l.options.Lint:
		l.History = ""
		l.warn(problem(unset.Error(), ""))
	case unset != nil:
		l.report(problem(unset.Error(), "the history needs it"))
	case place == "":
		l.report(problem("the history is empty", "name a file or a postgres:// DSN"))
	case strings.Contains(place, "://"):
		if err := checkDSN(place); err != nil {
			l.report(problem(err.Error(), ""))
		}
	}
}

// problemAt makes a problem at a place in a file, or at a flag.
type problemAt func(message, hint string) yamlfile.Problem

func flagProblem(flag string) problemAt {
	return func(message, hint string) yamlfile.Problem {
		return yamlfile.Problem{File: flag, Message: message, Hint: hint}
	}
}
