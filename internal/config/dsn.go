package config

import (
	"errors"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// embedded is the DSN of the built-in engine with no database file, which reads files as tables.
// A path after it names a database file.
const embedded = "duckdb:"

var (
	scheme     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+]+://`) })
	parameters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\?[\w.-]+=`) })
	secretName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)pass|pwd|secret|token`) })
)

// address is a DSN in parts that join to give it again. It is cut by hand since it may hold ${NAME}, or a password
// that url.Parse would misread, or refuse and quote.
type address struct {
	scheme string // postgres://, or empty if the DSN is not of that form
	login  string // user:password@
	place  string // host:port/database
	query  string // ?a=b
}

func cutAddress(dsn string) (a address) {
	a.place = dsn
	if at := parameters().FindStringIndex(dsn); at != nil {
		a.place, a.query = dsn[:at[0]], dsn[at[0]:]
	}
	if name, rest, ok := strings.Cut(a.place, "://"); ok {
		end := strings.LastIndexByte(rest, '@') + 1
		a.scheme, a.login, a.place = name+"://", rest[:end], rest[end:]
	}
	return a
}

func (a address) String() string { return a.scheme + a.login + a.place + a.query }

// expandDSN fills in variables. One in the login or in a parameter's value is escaped; any other, which may hold a
// whole DSN or host:port, stays as it is.
func expandDSN(text string, unset *unsetError) string {
	a := cutAddress(strings.TrimSpace(text))
	login, query := a.login, a.query
	a.scheme, a.place = expand(a.scheme, unset, nil), expand(a.place, unset, nil)
	a.login = expand(login, unset, func(value string, _ int) string {
		if user, password, both := strings.Cut(value, ":"); both && !strings.Contains(login, ":") {
			return escape(user) + ":" + escape(password)
		}
		return escape(value)
	})
	a.query = expand(query, unset, func(value string, at int) string {
		if query[at-1] == '&' {
			return value
		}
		return escape(value)
	})
	return strings.TrimSpace(a.String())
}

func escape(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

// checkDSN refuses what no driver could read, without quoting it.
func checkDSN(dsn string) error {
	if !strings.HasPrefix(dsn, embedded) && !scheme().MatchString(dsn) {
		return errors.New("this is not a DSN such as postgres://user@host/db, clickhouse://user@host:9000/db or duckdb:file.duckdb")
	}
	login := cutAddress(dsn).login
	if _, err := url.PathUnescape(login); err != nil || strings.ContainsAny(login, "/?# ") {
		return errors.New("the user or password holds a character that an address must escape; " +
			"percent-encode it, or give it alone in a variable, as in postgres://user:${PASSWORD}@host/db")
	}
	return nil
}

// anchorDSN makes the path of a database file relative to dir.
func anchorDSN(dsn, dir string) string {
	path, isFile := strings.CutPrefix(dsn, embedded)
	if !isFile || path == "" || strings.IndexAny(path, ":?") == 0 {
		return dsn
	}
	return embedded + anchor(strings.TrimPrefix(path, "//"), dir)
}

func anchor(path, dir string) string {
	if filepath.IsAbs(path) || strings.Contains(path, "://") {
		return path
	}
	return filepath.Join(dir, path)
}

// dsnSecrets returns the passwords and tokens in a DSN, as written, plain and escaped.
func dsnSecrets(dsn string) (secrets []string) {
	a := cutAddress(dsn)
	_, password, _ := strings.Cut(strings.TrimSuffix(a.login, "@"), ":")
	written := []string{password}
	for parameter := range strings.SplitSeq(a.query, "&") {
		if name, value, _ := strings.Cut(parameter, "="); secretName().MatchString(name) {
			written = append(written, value)
		}
	}
	for _, secret := range written {
		secrets = append(secrets, secret)
		if plain, err := url.PathUnescape(secret); err == nil {
			secrets = append(secrets, plain, escape(plain), url.QueryEscape(plain), strings.TrimPrefix(url.UserPassword("", plain).String(), ":"))
		}
	}
	return secrets
}

// dsnName names a source that has no name. History is kept under it, so it holds what says which data this is,
// and neither the login nor where the project's folder lies.
func dsnName(dsn, projectDir string) string {
	a := cutAddress(dsn)
	if path, isFile := strings.CutPrefix(a.place, embedded); isFile {
		if relative, err := filepath.Rel(projectDir, path); err == nil && filepath.IsLocal(relative) {
			path = filepath.ToSlash(relative)
		}
		return embedded + path
	}
	given, _ := url.ParseQuery(strings.TrimPrefix(a.query, "?")) // a malformed parameter is left out
	kept := url.Values{}
	for _, name := range []string{"host", "port", "dbname", "database", "search_path", "service"} {
		if given.Has(name) {
			kept[name] = given[name]
		}
	}
	return strings.TrimSuffix(a.scheme+a.place+"?"+kept.Encode(), "?")
}
