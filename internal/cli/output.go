package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"dqgate/internal/report"
	"dqgate/internal/result"
	"dqgate/internal/web"
)

func formats() []string { return []string{"text", "json", "junit", "markdown", "html"} }

// terminalWidth is 0 for a stream that is not a terminal.
func terminalWidth(w io.Writer) int {
	if file, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

func (a *app) reportOptions() report.Options {
	width := terminalWidth(a.stdout)
	return report.Options{Color: width > 0 && os.Getenv("NO_COLOR") == "", Width: width, Verbose: a.verbose}
}

// textReport is one of the forms that a run takes for a person.
type textReport func(io.Writer, *result.Run, report.Options) error

// print writes a run in the chosen format.
func (a *app) print(run *result.Run, text textReport) error {
	switch a.format {
	case "json":
		return report.JSON(a.stdout, run)
	case "junit":
		return report.JUnit(a.stdout, run)
	case "html":
		return web.WriteReport(a.stdout, run)
	case "markdown":
		return report.Markdown(a.stdout, run)
	default:
		return text(a.stdout, run, a.reportOptions())
	}
}

// progress shows how far a run is, on a terminal only. Call done before printing anything else.
func (a *app) progress() (update func(done, total int), done func()) {
	if terminalWidth(a.stderr) == 0 {
		return nil, func() {}
	}
	var bar *progressbar.ProgressBar
	update = func(checked, total int) {
		if bar == nil {
			if total == 1 {
				total = -1 // a spinner
			}
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription("checking"),
				progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true), progressbar.OptionClearOnFinish(),
				progressbar.OptionSpinnerType(14), progressbar.OptionSetSpinnerChangeInterval(100*time.Millisecond),
				progressbar.OptionSetRenderBlankState(true))
		}
		_ = bar.Set(checked)
	}
	return update, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}
