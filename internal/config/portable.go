package config

import (
	"path/filepath"
	"strings"
	"unicode"
)

// PortableDSN rewrites a DSN that was typed in the folder cwd, for a file in the folder dir. Each password or token
// becomes a variable, whose name is returned, and a relative path starts from dir.
func PortableDSN(dsn, cwd, dir string) (portable string, variables []string) {
	conceal := func(name, value string) string {
		if variable().ReplaceAllString(value, "") == "" {
			return value
		}
		name = "DQGATE_" + strings.Map(func(c rune) rune {
			if c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) {
				return '_'
			}
			return unicode.ToUpper(c)
		}, name)
		variables = append(variables, name)
		return "${" + name + "}"
	}
	a := cutAddress(strings.TrimSpace(dsn))
	if user, password, ok := strings.Cut(strings.TrimSuffix(a.login, "@"), ":"); ok {
		a.login = user + ":" + conceal("password", password) + "@"
	}
	parameters := strings.Split(a.query, "&")
	for i, parameter := range parameters {
		if name, value, _ := strings.Cut(parameter, "="); secretName().MatchString(name) {
			parameters[i] = name + "=" + conceal(strings.TrimPrefix(name, "?"), value)
		}
	}
	a.query = strings.Join(parameters, "&")
	if path, isFile := strings.CutPrefix(a.scheme+a.place, embedded); isFile && path != "" && !strings.ContainsAny(path[:1], ":$") {
		a.scheme, a.place = "", embedded+PortablePath(strings.TrimPrefix(path, "//"), cwd, dir)
	}
	return a.String(), variables
}

// PortablePath makes a path that is relative to cwd relative to dir.
func PortablePath(path, cwd, dir string) string {
	if anchored := anchor(path, cwd); anchored != path {
		if relative, err := filepath.Rel(dir, anchored); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	return path
}
