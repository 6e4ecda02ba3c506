package web

import (
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"dqgate/internal/history"
)

// Browser is a tab of a real Chromium. Set DQGATE_SCREENSHOTS to a folder to keep pictures of the pages.
type Browser struct {
	t   *testing.T
	ctx context.Context
}

func chromiumPath(t *testing.T) string {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("these tests need Chromium: run scripts/install-browser.sh")
	return ""
}

func NewBrowser(t *testing.T) Browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromiumPath(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	b := Browser{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800))
	return b
}

func (b Browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b Browser) eval(script string) string {
	b.t.Helper()
	return must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")")))
}

func (b Browser) Open(address string) { b.t.Helper(); b.do(chromedp.Navigate(address)) }

// Follow clicks a link or a button, and waits for the next page.
func (b Browser) Follow(selector string) {
	b.t.Helper()
	b.Expect(selector, "")
	if _, err := chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(selector))); err != nil {
		b.t.Fatal(err)
	}
}

func (b Browser) Type(selector, text string) {
	b.t.Helper()
	b.Expect(selector, "")
	b.eval(fmt.Sprintf(`document.querySelector(%q).value = ""`, selector))
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Expect ends the test unless an element holds a text.
func (b Browser) Expect(selector, text string) {
	b.t.Helper()
	if b.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))`, selector, text)) != "true" {
		b.t.Fatalf("no %s holds %q in:\n%s", selector, text, b.eval("document.body.innerText"))
	}
}

// Inspect checks the page, wide and narrow: it is styled, no markup has come alive, and nothing overflows.
func (b Browser) Inspect(name string) {
	b.t.Helper()
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		for fault, script := range map[string]string{
			"is not styled":       `getComputedStyle(document.querySelector("main")).display != "grid"`,
			"has injected markup": `document.querySelector("#injected, script") != null`,
			"overflows":           `document.documentElement.scrollWidth > innerWidth`,
			"has a bad number":    `/NaN"|NaN%|Inf"|Inf%|%!|ZgotmplZ|0xc0/.test(document.body.innerHTML)`,
		} {
			if b.eval(script) != "false" {
				b.t.Errorf("at %dpx, the page %s %s", width, name, fault)
			}
		}
		if dir := os.Getenv("DQGATE_SCREENSHOTS"); dir != "" {
			picture := must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
			must(0, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.png", name, width)), picture, 0o666))
		}
	}
}

func serve(t *testing.T, s *Server) string {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return server.URL
}

func TestEveryPageInChromium(t *testing.T) {
	address, b := serve(t, busyServer(t)), NewBrowser(t)
	blocked := sampleRun(chinese, lastDay, true)
	rule := func(i int) string { return ruleLink(chinese, history.KeyOf(blocked.Tables[0].Results[i])) }
	for _, page := range []struct{ name, path, selector, text string }{
		{"overview", "/", ".held", "312 rows repeat a key"},
		{"runs", "/runs?limit=12", "#checks", chinese},
		{"run", "/runs/" + blocked.ID, "#verdict", "The node succeeded. The data broke a strong rule."},
		{"volatility", rule(2), "path.limit.fail", ""},
		{"dynamic", rule(3), "path.band", ""},
		{"drift", rule(4), ".bins", "深圳"},
		{"table", tableLink(chinese), ".grid", "主键唯一"},
		{"missing", "/runs/ffff", "main", "no such run"},
	} {
		b.Open(address + page.path)
		b.Expect(page.selector, page.text)
		b.Inspect(page.name)
	}
	b.Open(address + tableLink(chinese))
	b.Type("[name=last]", "20")
	b.Follow("#start-test")
	b.Expect(".grid", "1 failed")
	b.Inspect("replay")
}

func TestMarkupStaysTextInChromium(t *testing.T) {
	address, b, run := serve(t, busyServer(t)), NewBrowser(t), markupRun()
	see := func(name string) {
		b.Expect("main", markup)
		b.Inspect("markup-" + name)
	}
	b.Open(address + "/runs?table=" + url.QueryEscape(markup))
	see("runs")
	b.Follow("#checks a")
	see("run")
	b.Type("[name=by]", markup)
	b.Type("[name=reason]", markup)
	b.Follow("#approve button")
	b.Expect("#approval", markup)
	b.Follow(".result a")
	see("rule")
	b.Follow("h1 a")
	see("table")
	b.Follow("#preview")
	b.Expect("#peek .samples", markup)
	see("preview")
	b.Follow("#start-test")
	b.Expect(".samples", markup)
	see("test")

	var report bytes.Buffer
	must(0, WriteReport(&report, run))
	if strings.Contains(report.String(), `href="/`) {
		t.Error("the report links to a server")
	}
	file := filepath.Join(t.TempDir(), "report.html")
	must(0, os.WriteFile(file, report.Bytes(), 0o666))
	b.Open("file://" + file)
	b.Expect(".bins", markup)
	see("report")
}

func TestSignInToAnEmptyConsoleInChromium(t *testing.T) {
	gate := &fakeGate{}
	address, b := serve(t, newServer(t, gate, token)), NewBrowser(t)
	b.Open(address + "/runs")
	b.Type("[name=token]", "wrong")
	b.Follow("button")
	b.Expect(".complaint", "not this server's token")
	b.Inspect("login")
	b.Type("[name=token]", token)
	b.Follow("button")
	b.Expect("main", "No run has been recorded yet")
	b.Inspect("empty-runs")
	b.Follow(".brand")
	b.Expect("main", "No tables yet")
	b.Inspect("empty-project")

	b.Open(serve(t, newServer(t, &fakeGate{tables: []Table{{Name: chinese, File: "rules/orders.yml", Rules: 3}}}, "")))
	b.Expect("#tables", "never checked")
	b.Inspect("empty-overview")
	b.Follow("#tables a")
	b.Expect("main", "No full run has been recorded")
	b.Inspect("empty-table")
}
