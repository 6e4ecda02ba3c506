package alert

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// mailbox is an SMTP session that takes mail only after TLS and a login.
type mailbox struct {
	sync.Mutex
	loggedIn   bool
	deferrals  int
	recipients []string
	message    string
}

func (m *mailbox) AuthMechanisms() []string { return []string{sasl.Plain} }
func (m *mailbox) Reset()                   {}
func (m *mailbox) Logout() error            { return nil }

func (m *mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, username, password string) error {
		m.Lock()
		defer m.Unlock()
		if m.loggedIn = username == "dq" && password == testSecret; !m.loggedIn {
			return &smtp.SMTPError{Code: 535, Message: "wrong password " + password}
		}
		return nil
	}), nil
}

func (m *mailbox) Mail(string, *smtp.MailOptions) error {
	m.Lock()
	defer m.Unlock()
	if m.deferrals--; m.deferrals >= 0 {
		return &smtp.SMTPError{Code: 451, Message: "try again"}
	} else if !m.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (m *mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	m.Lock()
	defer m.Unlock()
	m.recipients = append(m.recipients, to)
	return nil
}

func (m *mailbox) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	m.Lock()
	defer m.Unlock()
	m.message = string(data)
	return err
}

func (m *mailbox) received() ([]string, string) {
	m.Lock()
	defer m.Unlock()
	return m.recipients, m.message
}

func listen(t *testing.T) (net.Listener, Channel) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener, Channel{
		Type: "email", Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, Username: "dq", Password: testSecret,
		From: "dq@example.com", To: []string{"a@example.com", "数据 <b@example.com>"},
	}
}

// serveSMTP starts a server that offers the given encryption, with a certificate that the client trusts.
func serveSMTP(t *testing.T, encryption string, box *mailbox) Channel {
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	smtpRoots = x509.NewCertPool()
	smtpRoots.AddCert(certified.Certificate())
	t.Cleanup(func() { smtpRoots = nil })

	listener, c := listen(t)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	config := &tls.Config{Certificates: certified.TLS.Certificates}
	switch encryption {
	case "starttls":
		server.TLSConfig = config
	case "implicit":
		listener, c.TLS = tls.NewListener(listener, config), encryption
	default:
		server.AllowInsecureAuth = true
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return c
}

func TestEmail(t *testing.T) {
	for _, encryption := range []string{"starttls", "implicit"} {
		hostile := table("ds=1", failing("keys", 3))
		hostile.Name = "订单\r\nBcc: x@example.com\r\n.\r\n<b>"
		digest, box := digestOf(hostile), &mailbox{deferrals: 1}
		if err := Send(t.Context(), serveSMTP(t, encryption, box), digest); err != nil {
			t.Fatal(err)
		}
		recipients, raw := box.received()
		message, err := mail.ReadMessage(strings.NewReader(raw))
		if err != nil {
			t.Fatal(err)
		}
		subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
		body, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
		if !slices.Equal(recipients, []string{"a@example.com", "b@example.com"}) || message.Header.Get("Bcc") != "" ||
			subject != digest.Title() || !strings.HasPrefix(message.Header.Get("Content-Type"), "text/plain") ||
			strings.TrimSpace(strings.ReplaceAll(string(body), "\r\n", "\n")) != digest.Text() {
			t.Errorf("%s, to %v:\n%s", encryption, recipients, raw)
		}
	}
}

func TestEmailThroughAPlainRelay(t *testing.T) {
	box := &mailbox{loggedIn: true}
	c := serveSMTP(t, "none", box)
	c.TLS, c.Username, c.Password = "none", "", ""
	err := Send(t.Context(), c, blockedDigest())
	if _, message := box.received(); err != nil || !strings.Contains(message, "BLOCKED") {
		t.Errorf("%v: %s", err, message)
	}
}

func TestEmailRefusals(t *testing.T) {
	for want, channel := range map[string]func(*mailbox) Channel{
		"STARTTLS": func(box *mailbox) Channel { return serveSMTP(t, "none", box) },
		"certificate": func(box *mailbox) Channel {
			c := serveSMTP(t, "starttls", box)
			smtpRoots = x509.NewCertPool()
			return c
		},
		"535": func(box *mailbox) Channel { c := serveSMTP(t, "starttls", box); c.Password += "2"; return c },
	} {
		box := &mailbox{}
		err := Send(t.Context(), channel(box), blockedDigest())
		if _, message := box.received(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), testSecret) || message != "" {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSilentMailServer(t *testing.T) {
	_, c := listen(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := sendEmail(ctx, c, blockedDigest()); !errors.Is(err, errNoAnswer) {
		t.Error(err)
	}
}
