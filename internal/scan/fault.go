package scan

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"regexp"
	"strings"

	"dqgate/dialects"
	"dqgate/internal/measure"
)

// explain turns a driver's error into a fault whose message holds no value from a row.
func explain(dialect dialects.Dialect, err error) error {
	if errors.Is(err, measure.ErrNoFiles) {
		return err
	}
	fault, ok := errors.AsType[*dialects.Fault](err)
	if !ok {
		fault = dialect.Explain(err)
	}
	if fault == nil {
		fault = &dialects.Fault{Message: dialects.OneLine(err.Error())}
		if _, network := errors.AsType[net.Error](err); network || errors.Is(err, io.EOF) ||
			errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) {
			fault.Kind = dialects.Transient
			if failed, ok := errors.AsType[*net.OpError](err); !ok || failed.Op != "dial" {
				fault.Message = "the connection was lost: " + fault.Message
			}
		}
	}
	if fault.Kind == dialects.InData {
		return &dialects.Fault{Message: withoutValues(fault.Message)}
	}
	return fault
}

// withoutValues blanks every number, and all from the first quote to the last, since a value may hold quotes.
// Where the value may run past the first line, or its quote is left open, all after the first quote goes.
func withoutValues(message string) string {
	quoted := `(^|[^\pL])["'](.*["']|.*)`
	message, _, more := strings.Cut(strings.TrimSpace(message), "\n")
	if more {
		quoted = `(^|[^\pL])["'].*`
	}
	message = regexp.MustCompile(quoted).ReplaceAllString(message, `$1'…'`)
	return regexp.MustCompile(`(^|[^\pL\d])-?\d[\d.e+-]*`).ReplaceAllString(message, "$1…")
}

func kindOf(err error) dialects.FaultKind {
	if fault, ok := errors.AsType[*dialects.Fault](err); ok {
		return fault.Kind
	}
	return dialects.InQuery
}

// Transient reports whether trying the table again may help.
func Transient(err error) bool { return kindOf(err) == dialects.Transient || Busy(err) }

// Busy reports whether another process holds a lock that is worth waiting for.
func Busy(err error) bool { return kindOf(err) == dialects.Busy }
