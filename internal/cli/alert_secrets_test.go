package cli_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqgate/internal/testengine"
)

// plantedCore survives every escaping of plantedPassword, so it is what to look for.
const (
	plantedCore     = "Zq7plantedX"
	plantedPassword = "p@/%" + plantedCore
	plantedRowValue = "jane.row.value"
)

func (p *alerting) mustNeverShow(secrets ...string) {
	p.Helper()
	places := map[string]string{"the output or an alert": p.shown.String()}
	files, _ := filepath.Glob(filepath.Join(p.dir, ".dqgate", "*"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			p.Fatal(err)
		}
		places[file] = string(content)
	}
	for place, text := range places {
		for _, secret := range secrets {
			if at := strings.Index(text, secret); at >= 0 {
				p.Errorf("%s holds %s: %q", place, secret, text[max(at-200, 0):min(at+60, len(text))])
			}
		}
	}
}

// postgresOrders returns the address of a database, after the @, and its user. The test server takes any password.
func postgresOrders(t *testing.T) (user, place string) {
	dsn := testengine.Postgres(t)
	testengine.Exec(t, dsn, "CREATE TABLE orders (id int, note text)", "INSERT INTO orders VALUES (1, '"+plantedRowValue+"'), (1, '"+plantedRowValue+"')")
	u, err := url.Parse(dsn)
	if err != nil {
		t.Fatal(err)
	}
	return u.User.Username(), u.Host + u.RequestURI()
}

func TestNoErrorShowsASecret(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	nowhere := closed.Listener.Addr().String()
	// A server that quotes whatever credentials it was given.
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		http.Error(w, fmt.Sprint("refused: ", password, r.Header.Get("X-ClickHouse-Key"), r.URL.Query().Get("access_token")), http.StatusForbidden)
	}))
	defer echo.Close()
	user, place := postgresOrders(t)
	typed := url.QueryEscape(plantedPassword)
	postgres := "postgres://" + user + ":${PASSWORD}@" + place
	channel := func(keys string) string {
		return "channels:\n  hook: {type: webhook, url: '${HOOK}'}\n  other: {" + keys + "}\nsubscriptions: [{to: [hook, other]}]\n"
	}

	for name, c := range map[string]struct {
		code                      int
		source, rest, table, says string
		words                     []string
	}{
		"a block":                  {code: 1, says: "BLOCKED"},
		"a refused connection":     {code: 3, source: "postgres://u:${PASSWORD}@" + nowhere + "/db", says: "refused"},
		"a password as parameter":  {code: 3, source: "postgres://u@" + nowhere + "/db?password=${PASSWORD}", says: "refused"},
		"a refused login":          {code: 3, source: "postgres://nobody:${PASSWORD}@" + place, says: "nobody"},
		"ClickHouse down":          {code: 3, source: "clickhouse://u:${PASSWORD}@" + nowhere + "/db", says: "refused"},
		"ClickHouse's HTTP down":   {code: 3, source: "http://u:${PASSWORD}@" + nowhere + "/db", says: "refused"},
		"a server that quotes it":  {code: 3, source: "http://u:${PASSWORD}@" + echo.Listener.Addr().String() + "/db", says: "***"},
		"a bad port":               {code: 2, source: "postgres://u:${PASSWORD}@127.0.0.1:port/db", says: "port is not a number"},
		"a port out of range":      {code: 2, source: "clickhouse://u:${PASSWORD}@127.0.0.1:90000/db", says: "port is not a number"},
		"no ClickHouse port":       {code: 2, source: "clickhouse://u:${PASSWORD}@127.0.0.1/db", says: "no port"},
		"a bad DuckDB setting":     {code: 2, source: "duckdb:?memory_limt=${PASSWORD}", says: "memory_limt"},
		"a missing certificate":    {code: 3, source: "postgres://u:${PASSWORD}@" + nowhere + "/db?sslmode=verify-ca&sslrootcert=gone.pem", says: "gone.pem"},
		"https and a secure name":  {code: 3, source: "https://secure:${PASSWORD}@" + nowhere + "/db", says: "refused"},
		"a bad ClickHouse port":    {code: 2, source: "clickhouse://u:${PASSWORD}@127.0.0.1:port/db", says: "port is not a number"},
		"a bad parameter":          {code: 2, source: "postgres://u:${PASSWORD}@" + nowhere + "/db?sslmode=maybe", says: "sslmode"},
		"an unknown engine":        {code: 2, source: "mysql://u:${PASSWORD}@" + nowhere + "/db"},
		"an unescaped password":    {code: 2, source: "postgres://u:" + plantedPassword + "@" + nowhere + "/db"},
		"a DSN of keywords":        {code: 2, source: "host=127.0.0.1 password=" + plantedCore},
		"a DSN as a flag":          {code: 3, words: []string{"--source", "postgres://u:" + typed + "@" + nowhere + "/db"}, says: "refused"},
		"a DSN with no scheme":     {code: 2, words: []string{"--source", "u:" + typed + "@" + nowhere + "/db"}},
		"a DSN in a file's place":  {code: 2, words: []string{"postgres://u:" + typed + "@" + nowhere + "/db"}},
		"a misspelt flag":          {code: 2, words: []string{"--sorce=postgres://u:" + typed + "@" + nowhere + "/db"}},
		"a missing table":          {code: 3, table: "table: gone\nrules: [{kind: unique, col: id}]", says: "gone"},
		"a missing column":         {code: 3, table: "table: orders\nrules: [{kind: unique, col: gone}]", says: "gone"},
		"a time-out":               {code: 3, table: "table: orders\ntimeout: 1s\nrules: [{kind: condition, sql: 'pg_sleep(30) IS NULL'}]", says: "timed out"},
		"a failed command":         {code: 4, words: []string{"--", "false", "--password", plantedPassword}, says: "NODE FAILED"},
		"a missing command":        {code: 4, words: []string{"--", "./gone", plantedPassword}, says: "NODE FAILED"},
		"a history that is down":   {code: 3, rest: hookProject + "history: postgres://u:${PASSWORD}@" + nowhere + "/db", says: "did not complete"},
		"a history's bad port":     {code: 2, rest: hookProject + "history: postgres://u:${PASSWORD}@127.0.0.1:port/db", says: "port is not a number"},
		"a channel that is down":   {code: 1, rest: channel("type: dingtalk, secret: '${PASSWORD}', url: 'http://" + nowhere + "/?access_token=" + hookToken + "'"), says: "not delivered"},
		"a channel that quotes it": {code: 1, rest: channel("type: slack, url: '" + echo.URL + "/?access_token=" + hookToken + "'"), says: "refused: ***"},
		"a mail server down":       {code: 1, rest: channel("type: email, from: a@example.com, to: [b@example.com], username: u, password: '${PASSWORD}', host: " + strings.Replace(nowhere, ":", ", port: ", 1)), says: "not delivered"},
		"a channel's bad address":  {code: 2, rest: channel("type: slack, url: 'hooks/" + hookToken + "'")},
		"a channel's misspelt key": {code: 2, rest: channel("type: feishu, url: '${HOOK}', secert: " + plantedCore), says: "secert"},
		"a key with no space":      {code: 2, rest: channel("type: feishu, url: '${HOOK}', secret:" + plantedCore)},
		"a value of a wrong type":  {code: 2, rest: channel("type: webhook, url: '${HOOK}', headers: 'Bearer " + hookToken + "'")},
		"a bare address":           {code: 2, rest: "channels:\n  hook: http://" + nowhere + "/" + hookToken + "\n"},
		"broken YAML":              {code: 2, rest: channel("type: slack, url: \"http://" + nowhere + "/" + hookToken)},
	} {
		t.Run(name, func(t *testing.T) {
			p := newAlerting(t)
			t.Setenv("PASSWORD", plantedPassword)
			p.write("dqgate.yml", "sources:\n  db: '"+cmp.Or(c.source, postgres)+"'\n"+cmp.Or(c.rest, hookProject))
			p.write("rules/orders.yml", "retries: 0\n"+cmp.Or(c.table, "table: orders\nrules: [{kind: unique, col: id}]"))
			for _, format := range []string{"json", "text"} {
				p.exec(c.code, append([]string{"run", "--format", format}, c.words...)...)
			}
			if !strings.Contains(p.shown.String(), c.says) {
				t.Errorf("nothing says %q:\n%s", c.says, &p.shown)
			}
			p.mustNeverShow(plantedCore, hookToken)
		})
	}
}

func TestNoAlertShowsARowsValue(t *testing.T) {
	user, place := postgresOrders(t)
	for _, table := range []string{"orders", "../orders.csv"} {
		p := newAlerting(t)
		p.write("orders.csv", "id,note\n1,"+plantedRowValue+"\n1,"+plantedRowValue+"\n")
		p.write("dqgate.yml", "sources:\n  db: postgres://"+user+"@"+place+"\n"+hookProject)
		p.write("rules/orders.yml", "table: "+table+`
rules:
  - {kind: unique, col: note}
  - {kind: enum, col: note, values: [a]}
  - {kind: pattern, col: note, format: email}
  - {kind: condition, sql: "CAST(note AS int) > 0"}
  - {kind: condition, id: dated, sql: "CAST(note AS date) IS NOT NULL"}
`)
		if _, titles := p.exec(1, "run"); len(titles) != 1 {
			t.Errorf("alerts: %q", titles)
		}
		p.mustNeverShow(plantedRowValue)
	}
}
