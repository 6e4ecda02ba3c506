package web_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dqgate/internal/cli"
	"dqgate/internal/web"
)

const actAsDqgate = "WEB_TEST_ACTS_AS_DQGATE"

func TestMain(m *testing.M) {
	if os.Getenv(actAsDqgate) != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

const ordersRules = `table: ../orders.csv
name: 订单
nodes: [load]
partition: ds=$[yyyy-mm-dd-1]
rules:
  - {id: keys, kind: unique, cols: [id]}
  - {id: 城市, kind: enum, col: city, values: [上海, 北京], strength: weak}
`

// project is a folder with four days of orders. On the last, a key repeats and a city is markup.
type project struct {
	t            *testing.T
	dir, address string
}

func serveProject(t *testing.T) project {
	p := project{t: t, dir: t.TempDir()}
	rows := "ds,id,city\n"
	for day := 1; day <= 4; day++ {
		rows += fmt.Sprintf("2027-01-0%[1]d,1,上海\n2027-01-0%[1]d,2,北京\n", day)
	}
	p.write("orders.csv", rows+"2027-01-04,2,<img id=injected src=x>\n")
	p.write("rules/orders.yml", ordersRules)

	server := p.command("serve", "--listen", "127.0.0.1:0")
	server.Stderr = t.Output()
	stdout, err := server.StdoutPipe()
	p.check(err)
	p.check(server.Start())
	t.Cleanup(func() {
		p.check(server.Process.Signal(syscall.SIGTERM))
		p.check(server.Wait())
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	p.check(err)
	p.address = strings.TrimSpace(line)
	return p
}

func (p project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	p.check(os.MkdirAll(filepath.Dir(path), 0o777))
	p.check(os.WriteFile(path, []byte(text), 0o666))
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), actAsDqgate+"=1", "DQGATE_TOKEN=")
	return cmd
}

// expect returns the answer's body.
func (p project) expect(line string, code int, text string) string {
	p.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, p.address+path, nil)
	p.check(err)
	response, err := http.DefaultClient.Do(request)
	p.check(err)
	body, err := io.ReadAll(response.Body)
	p.check(err)
	p.check(response.Body.Close())
	if response.StatusCode != code || !strings.Contains(string(body), text) {
		p.t.Fatalf("%s: want %d with %q, got %d %s", line, code, text, response.StatusCode, body)
	}
	return string(body)
}

const lastStatus = "GET /api/v1/status?table=%E8%AE%A2%E5%8D%95&at=2027-01-05"

func TestFromABlockToItsApprovalInChromium(t *testing.T) {
	p := serveProject(t)
	p.expect(lastStatus, http.StatusServiceUnavailable, "unchecked")
	for _, at := range []string{"2027-01-02", "2027-01-03", "20270104020000"} {
		p.expect("POST /api/v1/runs?node=load&at="+at, http.StatusOK, `"passed"`)
	}
	p.expect("POST /api/v1/runs?node=load&partition=ds%3D2027-01-04", http.StatusConflict, `"blocked"`)
	p.expect(lastStatus, http.StatusConflict, "blocked")

	b := web.NewBrowser(t)
	b.Open(p.address)
	b.Expect(".held", "ds=2027-01-04")
	b.Follow(".held")
	b.Expect("#verdict", "Downstream must not run: keys failed.")
	b.Expect(".result pre", "SELECT")
	b.Follow(".result a")
	b.Expect("#history", "4 partitions")
	b.Expect(".point.selected:has(circle.fail)", "ds=2027-01-04")
	b.Follow("#to-run")
	b.Type("[name=by]", "值班")
	b.Type("[name=reason]", "a known repeat")
	b.Follow("#approve button")
	b.Expect("#verdict", "Downstream may run, by approval.")
	b.Expect("#approval", "a known repeat")
	p.expect(lastStatus, http.StatusOK, "值班")
	p.expect("POST /api/v1/runs?node=load&at=2027-01-05", http.StatusOK, "a known repeat")

	b.Follow("h1 a")
	b.Type("[name=at]", "2027-01-05 02:00")
	b.Follow("#preview")
	b.Expect("#previewed", "ds=2027-01-04")
	b.Expect("#peek", "3 rows")
	b.Inspect("real-preview")
	b.Follow("#start-test")
	b.Expect("#verdict", "keys failed")
	b.Expect(".samples", "<img id=injected src=x>")
	b.Inspect("real-test")
	p.expect("GET /api/v1/history?trigger=test", http.StatusOK, `"checks": []`)
	b.Follow(".heading a")
	b.Type("[name=last]", "3")
	b.Follow("#start-test")
	b.Expect(".grid", "2027-01-02")
}

func TestAPreviewShowsThePartitionWithoutItsSensitiveColumns(t *testing.T) {
	p := serveProject(t)
	const page = " /table?name=%E8%AE%A2%E5%8D%95&at="
	if body := p.expect("GET"+page+"2027-01-03", http.StatusOK, "ds=2027-01-02"); strings.Contains(body, `id="peek"`) {
		t.Error("a GET read the warehouse")
	}
	for _, text := range []string{"<b>2 rows</b>", "北京", "WHERE", "&#39;2027-01-02&#39;"} {
		p.expect("POST"+page+"2027-01-03", http.StatusOK, text)
	}
	p.expect("POST"+page+"2026-01-03", http.StatusOK, "<b>0 rows</b>")
	p.expect("POST"+page+"soon", http.StatusOK, `role="alert">at: `)
	for rules, text := range map[string]string{
		"sensitive: ['CI*']": "not shown: city", "sensitive: ['*']": "not shown: ds, id, city", "sensitive: [cty]": "did you mean",
		"sensitive: [city]\nwhere: id > 1": "<b>1 row</b>", "sensitive: [city]\nwhere: city::INT > 1": "could not be read",
	} {
		p.write("rules/orders.yml", ordersRules+rules)
		if body := p.expect("POST"+page+"2027-01-03", http.StatusOK, text); strings.Contains(body, "北京") || strings.Contains(body, "上海") {
			t.Errorf("with %s, a sensitive value is in %s", rules, body[strings.Index(body, `id="peek"`):])
		}
	}
	p.write("rules/orders.yml", strings.Replace(ordersRules, "orders.csv", "orders-$[yyyymmdd].csv", 1))
	p.expect("POST"+page+"2027-01-03", http.StatusOK, "<b>0 rows</b>")
	p.write("orders-20270103.csv", "ds,id,city\n2027-01-02,1,"+strings.Repeat("京", 5000)+"\n")
	p.expect("POST"+page+"2027-01-03", http.StatusOK, ">"+strings.Repeat("京", 200)+"…<")
	p.expect("GET /api/v1/history", http.StatusOK, `"checks": []`)
}

func TestServeRefusesAnOpenAddressWithoutAToken(t *testing.T) {
	// The folder has no project, so nothing could be served even if the address were taken.
	server := project{t: t, dir: t.TempDir()}.command("serve", "--listen", ":0")
	out, _ := server.CombinedOutput()
	if code := server.ProcessState.ExitCode(); code != 2 || !strings.Contains(string(out), "needs a token: set DQGATE_TOKEN") {
		t.Errorf("exit %d: %s", code, out)
	}
}

func TestTheServerFollowsTheRuleFiles(t *testing.T) {
	p := serveProject(t)
	const run = "POST /api/v1/runs?node=load&at=2027-01-05"
	p.expect(run, http.StatusConflict, "keys")
	p.expect("POST /api/v1/runs?node=lode", http.StatusBadRequest, "the nodes are: load")
	p.expect("POST /api/v1/runs?table=orders.csv", http.StatusBadRequest, "no table matches")
	p.expect("POST /api/v1/runs?node=load&at=soon", http.StatusBadRequest, `"at: `)

	p.write("rules/orders.yml", strings.Replace(ordersRules, "rules:", "rulez:", 1))
	p.expect("GET /", http.StatusOK, "rulez")
	p.expect(run, http.StatusInternalServerError, "rulez")
	p.write("rules/orders.yml", strings.Replace(ordersRules, "[id]", "[id], fail: 1", 1))
	p.expect(run, http.StatusOK, `"warned"`)
	p.expect("GET /", http.StatusOK, "Nothing is blocked")
	p.write("rules/more.yml", strings.Replace(ordersRules, "订单", "returns", 1))
	p.expect("GET /", http.StatusOK, "returns")
	p.write("rules/team/README.txt", "")
	for range 2 {
		p.expect("GET /", http.StatusOK, "returns")
	}
	p.write("rules/team/new.yml", strings.Replace(ordersRules, "订单", "refunds", 1))
	p.expect("GET /", http.StatusOK, "refunds")

	page, err := p.command("test", "--table", "订单", "--at", "2027-01-05", "--format", "html").Output()
	if p.check(err); !strings.HasPrefix(string(page), "<!doctype html>") || !strings.Contains(string(page), "Downstream may run") {
		t.Errorf("--format html gave %.200s", page)
	}
}
