package cli_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"dqgate/internal/cli"
	"dqgate/internal/config"
	"dqgate/internal/gate"
	"dqgate/internal/history"
)

// alerting is a project whose channel `hook` is a local server.
type alerting struct {
	*testing.T
	dir string
	// shown is all that the commands printed and the server received.
	shown strings.Builder

	mutex  sync.Mutex
	refuse http.HandlerFunc
	titles []string
}

const (
	hookToken   = "tok-5c1e7a90b3d2f4"
	hookProject = "channels:\n  hook: {type: webhook, url: '${HOOK}'}\nsubscriptions:\n  - {to: [hook]}\n"
)

func newAlerting(t *testing.T) *alerting {
	p := &alerting{T: t, dir: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var message struct{ Title string }
		_ = json.Unmarshal(body, &message)
		p.mutex.Lock()
		refuse := p.refuse
		p.shown.Write(body)
		if refuse == nil {
			p.titles = append(p.titles, strings.TrimPrefix(message.Title, "[dqgate] "))
		}
		p.mutex.Unlock()
		if refuse != nil {
			refuse(w, r)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("HOOK", server.URL+"/send?access_token="+hookToken)
	p.write("dqgate.yml", hookProject)
	p.write("rules/orders.yml", "name: orders\ntable: ../orders.csv\nnodes: [load]\npartition: ds=$[yyyy-mm-dd]\nrules: [{id: keys, kind: unique, col: id}]\n")
	p.load("2026-01-01,1")
	return p
}

func (p *alerting) write(name, content string) {
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.Fatal(err)
	}
}

func (p *alerting) load(rows ...string) {
	p.write("orders.csv", "ds,id\n"+strings.Join(rows, "\n")+"\n")
}

func (p *alerting) refuseWith(handler http.HandlerFunc) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.refuse = handler
}

// exec runs a command line, checks its exit code, and returns its output and the titles of the alerts that arrived.
func (p *alerting) exec(code int, words ...string) (output string, titles []string) {
	p.Helper()
	var out bytes.Buffer
	if got := cli.Main(append([]string{"--config", filepath.Join(p.dir, "dqgate.yml")}, words...), nil, &out, &out); got != code {
		p.Errorf("%q: exit %d, want %d\n%s", words, got, code, &out)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.shown.Write(out.Bytes())
	titles, p.titles = p.titles, nil
	return out.String(), titles
}

func (p *alerting) expect(commandLine string, code int, want ...string) string {
	p.Helper()
	output, titles := p.exec(code, strings.Fields(commandLine)...)
	if !slices.Equal(titles, want) {
		p.Errorf("%s: alerts %q, want %q\n%s", commandLine, titles, want, output)
	}
	return output
}

func (p *alerting) alterHistory(statement string) {
	db, err := sql.Open("sqlite3", filepath.Join(p.dir, ".dqgate/history.db"))
	if err == nil {
		_, err = db.Exec(statement)
		_ = db.Close()
	}
	if err != nil {
		p.Fatal(err)
	}
}

func refuseInserts(table string) string {
	return fmt.Sprintf("CREATE TRIGGER full_%[1]s BEFORE INSERT ON %[1]s BEGIN SELECT RAISE(ABORT, 'disk full'); END", table)
}

func TestAlertsFollowAnIncident(t *testing.T) {
	p := newAlerting(t)
	p.expect("run --at 2026-01-01", 0)
	p.load("2026-01-02,1", "2026-01-02,1", "2026-01-03,1")
	p.expect("test --at 2026-01-02", 1)
	p.expect("run --at 2026-01-02", 1, "BLOCKED: orders ds=2026-01-02")
	p.expect("run --at 2026-01-02", 1)
	p.expect("run --at 2026-01-03", 0, "RECOVERED: orders ds=2026-01-03")
	p.expect("run --at 2026-01-03", 0)
	p.load("2026-01-02,1", "2026-01-02,1", "2026-01-02,1")
	p.expect("run --at 2026-01-02", 1, "BLOCKED: orders ds=2026-01-02")
	p.expect("run --at 2026-01-02 --node load -- false", 4, "NODE FAILED: orders ds=2026-01-02")
	p.expect("run --at 2026-01-02 --node load -- false", 4)
	p.load("2026-01-02,1")
	p.expect("run --at 2026-01-02 --node load -- true", 0, "RECOVERED: orders ds=2026-01-02")
}

func TestTheCommandInAnAlertApproves(t *testing.T) {
	for _, partitioning := range []string{"partition: ds=$[yyyy-mm-dd]", "cycle: day", "cycle: hour"} {
		p := newAlerting(t)
		p.write("rules/orders.yml", "name: it's\ntable: ../orders.csv\n"+partitioning+"\nrules: [{kind: unique, col: id}]\n")
		p.load("2026-01-02,1", "2026-01-02,1")
		p.exec(1, "run", "--at", "2026-01-02 03:30")
		var message struct{ Text string }
		if err := json.NewDecoder(strings.NewReader(p.shown.String())).Decode(&message); err != nil {
			t.Fatal(err)
		}
		_, command, _ := strings.Cut(message.Text, "\ndqgate approve ")
		command, _, _ = strings.Cut(command, "\n")
		words, err := exec.Command("sh", "-c", `printf '%s\n' approve `+command).Output()
		if err != nil {
			t.Fatal(err)
		}
		p.exec(0, strings.Split(strings.TrimSpace(string(words)), "\n")...)
		if _, titles := p.exec(0, "run", "--at", "2026-01-02 03:30"); titles != nil {
			t.Errorf("an approved rerun alerted: %q", titles)
		}
	}
}

func TestABackfillSendsOneSummary(t *testing.T) {
	p := newAlerting(t) // every day after the first is empty, over more than one batch
	p.expect("backfill --from 2026-01-01 --to 2026-02-10", 1, "BLOCKED: orders ds=2026-01-02 and 39 more")
	p.expect("backfill --from 2026-01-01 --to 2026-02-10", 1)
}

func TestASchedulersBackfillAlertsOnce(t *testing.T) {
	p := newAlerting(t)
	p.expect("run --trigger backfill --at 2026-01-02", 1, "BLOCKED: orders ds=2026-01-02")
	p.expect("run --trigger backfill --at 2026-01-03", 1)
	p.expect("run --trigger backfill --at 2026-01-04", 1)
}

func TestUndeliveredAlertsWaitForTheNextRun(t *testing.T) {
	p := newAlerting(t)
	p.refuseWith(http.NotFound)
	if output := p.expect("run --at 2026-01-02", 1); !strings.Contains(output, "alert to hook not delivered: HTTP 404") {
		t.Error(output)
	}
	p.refuseWith(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	p.load("2026-01-02,1")
	if output := p.expect("run --at 2026-01-02 --format json", 0); !strings.Contains(output, "no answer in time") {
		t.Error(output)
	}
	p.refuseWith(nil)
	p.expect("run --at 2026-01-02", 0, "BLOCKED: orders ds=2026-01-02", "RECOVERED: orders ds=2026-01-02")
	p.expect("run --at 2026-01-02", 0)
}

func TestTheServerRetriesAlerts(t *testing.T) {
	p := newAlerting(t)
	p.refuseWith(http.NotFound)
	p.expect("run --at 2026-01-02", 1)
	project, err := config.Load(config.Options{Config: p.dir})
	if err != nil {
		t.Fatal(err)
	}
	g := &gate.Gate{Project: project}
	if g.History, err = history.Open(t.Context(), project.History); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = g.History.Close() }()
	if err := g.DeliverAlerts(t.Context()); err == nil {
		t.Error("a refusal was not reported")
	}
	p.refuseWith(nil)
	if err := errors.Join(g.DeliverAlerts(t.Context()), g.DeliverAlerts(t.Context())); err != nil {
		t.Error(err)
	}
	p.expect("lint", 0, "BLOCKED: orders ds=2026-01-02") // lint sends nothing itself
}

func TestAnSMSThatMayHaveArrivedIsNotSentAgain(t *testing.T) {
	p := newAlerting(t)
	p.write("dqgate.yml", strings.Replace(hookProject, "webhook", "sms, access_key_id: k, access_key_secret: key-secret, sign_name: s, template_code: t, to: ['1']", 1))
	p.refuseWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGatewayTimeout) })
	if output := p.expect("run --at 2026-01-02", 1); !strings.Contains(output, "may have arrived") {
		t.Error(output)
	}
	p.refuseWith(nil)
	p.expect("run --at 2026-01-02", 1)
}

func TestOneRefusedAlertHoldsBackNoNews(t *testing.T) {
	p := newAlerting(t)
	p.refuseWith(http.NotFound)
	p.expect("run --at 2026-01-02", 1)
	p.refuseWith(func(w http.ResponseWriter, r *http.Request) { p.refuseWith(nil); http.NotFound(w, r) })
	p.expect("run --at 2026-01-03", 1, "BLOCKED: orders ds=2026-01-03")
	p.expect("run --at 2026-01-03", 1, "BLOCKED: orders ds=2026-01-02")
}

func TestSomeoneHearsOfABrokenHistory(t *testing.T) {
	p := newAlerting(t)
	p.expect("run --at 2026-01-01", 0)
	p.alterHistory(refuseInserts("dq_runs"))
	p.expect("run --at 2026-01-01 --node load", 3, "ERROR: load did not complete")
	p.expect("run --at 2026-01-02", 1, "BLOCKED: orders ds=2026-01-02")
	p.expect("backfill --from 2026-01-01 --to 2026-02-10", 1, "BLOCKED: orders ds=2026-01-02 and 29 more")
	p.alterHistory(refuseInserts("dq_partitions"))
	p.expect("run --at 2026-01-05 --node load -- true", 3, "ERROR: load did not complete")
	p.expect("run --at 2026-01-01 --history "+filepath.Join(p.dir, "orders.csv"), 3, "ERROR: a run did not complete")
}

func TestAlertTest(t *testing.T) {
	p := newAlerting(t)
	p.expect("alert test hook", 0, "Trial message")
	p.expect("alert tset hook", 2)
	if output := p.expect("alert test hock", 2); !strings.Contains(output, "hook") {
		t.Error(output)
	}
	p.refuseWith(http.NotFound)
	p.expect("alert test hook", 3)
}
