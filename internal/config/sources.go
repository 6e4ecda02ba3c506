package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dqgate/internal/rule"
	"dqgate/internal/yamlfile"
)

type source struct {
	dsn   string
	named bool // by the project file
	// unusable says why the DSN cannot be used in this environment. It matters only if the source is needed.
	unusable Problems
}

// DSN returns the address of a table's source. It fails if the address needs an environment variable that is not set.
func (p *Project) DSN(name string) (string, error) {
	s, known := p.sources[name]
	switch {
	case name == rule.FileSource:
		return embedded, nil
	case !known:
		message, hint := p.noSource(name)
		return "", Problems{{Message: message, Hint: hint}}
	case s.unusable != nil:
		return "", s.unusable
	}
	return s.dsn, nil
}

// SourceNames lists the sources of the project file, in order.
func (p *Project) SourceNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.sources)), func(name string) bool { return !p.sources[name].named })
}

// noSource describes a name that is empty or unknown.
func (p *Project) noSource(name string) (message, hint string) {
	names := p.SourceNames()
	message, hint = "unknown source "+name, yamlfile.Suggest(name, names)
	if name == "" {
		message, hint = "no source is given", "name one of "+strings.Join(names, ", ")+" with `source` or --source"
	}
	if len(names) == 0 {
		hint = "pass --source a DSN such as postgres://user@host/db or duckdb:file.duckdb, or list it under `sources` in " + FileName
	}
	return message, hint
}

func (l *loader) loadSources(n *yamlfile.Node) {
	if n != nil {
		for _, pair := range n.Pairs {
			s := source{}
			if pair.Value.Kind == yamlfile.Scalar {
				s = l.readSource(pair.Value.Text, l.Dir, pair.Value.Problem)
			}
			s.named = true
			l.sources[pair.Key.Text] = s
		}
	}
	if l.options.Source != "" {
		l.Source = l.sourceName(l.options.Source, l.cwd, flagProblem("--source"))
	} else if names := l.SourceNames(); len(names) == 1 {
		l.Source = names[0]
	}
}

func (l *loader) readSource(text, dir string, problem problemAt) source {
	var unset unsetError
	dsn := expandDSN(text, &unset)
	l.secrets = append(l.secrets, dsnSecrets(dsn)...)
	s := source{dsn: anchorDSN(dsn, dir)}
	if unset != nil {
		s.unusable = l.discreet(Problems{problem(unset.Error(), "")})
	} else if err := checkDSN(dsn); err != nil && variable().MatchString(text) {
		s.unusable = l.discreet(Problems{problem(err.Error(), "check the values of its environment variables")})
	} else if err != nil {
		l.report(problem(err.Error(), ""))
	}
	if l.options.Lint {
		l.warn(s.unusable...)
	}
	return s
}

// sourceName returns the name of a source that is given by its name or its DSN.
func (l *loader) sourceName(text, dir string, problem problemAt) string {
	if _, known := l.sources[text]; known {
		return text
	}
	if !strings.ContainsAny(text, ":@=") && !variable().MatchString(text) {
		switch p := problem(l.noSource(text)); {
		case l.unsure:
		case l.options.Lint && l.File == "":
			l.warn(p)
		default:
			l.report(p)
		}
		return text
	}
	s := l.readSource(text, dir, problem)
	// A DSN that the project has under a name shares that name's history.
	for _, name := range l.SourceNames() {
		if l.sources[name].dsn == s.dsn && l.sources[name].unusable == nil {
			return name
		}
	}
	name := dsnName(s.dsn, l.Dir)
	if s.unusable != nil || checkDSN(s.dsn) != nil {
		name = "(" + problem("", "").Position.String() + ")" // any part of a malformed DSN may be its password
	}
	if other, taken := l.sources[name]; taken && other.dsn != s.dsn {
		l.report(problem(fmt.Sprintf("%s is given twice, with different logins or options", name), "give each a name under `sources` in "+FileName))
	}
	l.sources[name] = s
	return name
}

// resolveSource sets the table's Source to a name that DSN knows.
func (l *loader) resolveSource(t *rule.Table, n *yamlfile.Node) {
	at := n.Nearest("source")
	switch {
	case t.IsFile() && t.Source == "":
		t.Source = rule.FileSource
	case t.IsFile():
		t.Source = l.sourceName(t.Source, t.Dir, at.Problem)
		if s, known := l.sources[t.Source]; known && s.unusable == nil && !strings.HasPrefix(s.dsn, embedded) {
			l.report(at.Problem("the table is a file, which only DuckDB reads", "remove `source`"))
		}
	case l.options.Source != "" || t.Source == "" && l.Source != "":
		t.Source = l.Source
	case t.Source != "":
		t.Source = l.sourceName(t.Source, t.Dir, at.Problem)
	case l.unsure || l.options.Lint && len(l.SourceNames()) == 0:
	default:
		l.report(at.Problem(l.noSource("")))
	}
}
