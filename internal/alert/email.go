package alert

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strings"

	"github.com/wneessen/go-mail"
)

// smtpRoots are the authorities that a mail server's certificate must come from. Nil is the system's.
var smtpRoots *x509.CertPool

func sendEmail(ctx context.Context, c Channel, d Digest) error {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(message.From(c.From), message.To(c.To...)); err != nil {
		return err
	}
	// A subject that already looks like an encoded word would be decoded by the reader.
	message.Subject(strings.ReplaceAll(d.Title(), "=?", "= ?"))
	message.SetMessageIDWithValue(d.ID + "@dqgate")
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(mail.TypeTextPlain, d.Text()+"\n")
	client, err := mail.NewClient(c.Host, c.smtpOptions()...)
	if err != nil {
		return err
	}

	// The client heeds ctx only while it dials. After that its own time-outs end it.
	done := make(chan error, 1)
	go func() {
		session, err := client.DialToSMTPClientWithContext(ctx)
		if err != nil {
			done <- err
			return
		}
		done <- client.SendWithSMTPClient(session, message)
		_ = client.CloseWithSMTPClient(session) // the message's fate is already known
	}()
	select {
	case <-ctx.Done():
		return errNoAnswer
	case err = <-done:
	}
	if refusal, ok := errors.AsType[*mail.SendError](err); ok && refusal.IsTemp() {
		return passing(err)
	}
	return err
}

func (c Channel) smtpOptions() []mail.Option {
	options := []mail.Option{
		mail.WithTLSConfig(&tls.Config{ServerName: c.Host, RootCAs: smtpRoots}),
		mail.WithoutNoop(), mail.WithoutRset(),
	}
	switch {
	case c.TLS == "implicit" || c.TLS == "" && c.Port == 465:
		options = append(options, mail.WithSSL(), mail.WithPort(cmp.Or(c.Port, 465)))
	case c.TLS == "none":
		options = append(options, mail.WithTLSPolicy(mail.NoTLS), mail.WithPort(cmp.Or(c.Port, 25)))
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory), mail.WithPort(cmp.Or(c.Port, 587)))
	}
	if c.Username != "" {
		options = append(options, mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(c.Username), mail.WithPassword(c.Password))
	}
	return options
}
