// Package alert decides who must hear of a run, and tells them.
package alert

import (
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strings"
)

// Channel is one place that alerts go to.
type Channel struct {
	Type string `yaml:"type" required:"true" enum:"email,dingtalk,feishu,wecom,slack,sms,webhook" doc:"The service that carries the alerts."`

	URL     string            `yaml:"url" doc:"The webhook's address. For sms, another endpoint than https://dysmsapi.aliyuncs.com."`
	Secret  string            `yaml:"secret" doc:"The signing secret (dingtalk, feishu, webhook)."`
	Keyword string            `yaml:"keyword" doc:"A word that the bot requires in every message (dingtalk, feishu)."`
	Headers map[string]string `yaml:"headers" doc:"More HTTP headers, such as Authorization (webhook)."`

	To       []string `yaml:"to" doc:"Email addresses (email) or phone numbers (sms)."`
	From     string   `yaml:"from" doc:"The sender's address (email)."`
	Host     string   `yaml:"host" doc:"The SMTP server (email)."`
	Port     int      `yaml:"port" doc:"The SMTP port (email). Default: 587 with starttls, 465 with implicit, 25 with none."`
	TLS      string   `yaml:"tls" enum:"starttls,implicit,none" doc:"How the SMTP connection is encrypted (email). Default: starttls, or implicit on port 465."`
	Username string   `yaml:"username" doc:"The SMTP login (email)."`
	Password string   `yaml:"password" doc:"The SMTP password (email)."`

	AccessKeyID     string `yaml:"access_key_id" doc:"The Alibaba Cloud AccessKey ID (sms)."`
	AccessKeySecret string `yaml:"access_key_secret" doc:"The Alibaba Cloud AccessKey secret (sms)."`
	SignName        string `yaml:"sign_name" doc:"The approved SMS signature (sms)."`
	TemplateCode    string `yaml:"template_code" doc:"The approved SMS template, with the variables table, partition, status and count (sms)."`
}

// Validate reports each key that is missing, malformed or foreign to the channel's type. It quotes no secret.
func (c Channel) Validate(complain func(key, message, hint string)) {
	service, known := serviceOf(c.Type)
	if !known {
		return // the loader has checked the enum
	}
	given := c.givenKeys()
	for _, key := range service.required {
		if !slices.Contains(given, key) {
			complain(key, fmt.Sprintf("a channel of type %s needs %s", c.Type, key), "")
		}
	}
	allowed := slices.Concat(service.required, service.optional)
	for _, key := range given {
		if !slices.Contains(allowed, key) {
			complain(key, fmt.Sprintf("a channel of type %s has no %s", c.Type, key), "its keys are "+strings.Join(allowed, ", "))
		}
	}
	if c.URL != "" {
		if u, err := url.Parse(c.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			complain("url", "url is not an http or https address", "paste the whole address, from https:// on")
		}
	}
	if c.Type == "email" {
		c.validateEmail(complain)
	}
}

func (c Channel) validateEmail(complain func(key, message, hint string)) {
	address := func(key, text string) {
		if _, err := mail.ParseAddress(text); err != nil {
			complain(key, fmt.Sprintf("%q is not an email address", text), "write one address for each item, as in [a@example.com, b@example.com]")
		}
	}
	if c.From != "" {
		address("from", c.From)
	}
	for _, to := range c.To {
		address("to", to)
	}
	if c.Port < 0 || c.Port > 65535 {
		complain("port", "port must be between 1 and 65535", "")
	}
	if strings.Count(c.Host, ":") == 1 {
		complain("host", "host takes only the server's name", "give the port under port")
	}
	if (c.Username == "") != (c.Password == "") {
		complain("username", "username and password go together", "")
	}
	if c.TLS == "none" && c.Password != "" {
		complain("tls", "with tls: none the password would travel in clear text", "use starttls or implicit, or a relay that needs no login")
	}
}

func (c Channel) givenKeys() []string {
	var keys []string
	for key, given := range map[string]bool{
		"url": c.URL != "", "secret": c.Secret != "", "keyword": c.Keyword != "", "headers": len(c.Headers) > 0,
		"to": len(c.To) > 0, "from": c.From != "", "host": c.Host != "", "port": c.Port != 0, "tls": c.TLS != "",
		"username": c.Username != "", "password": c.Password != "",
		"access_key_id": c.AccessKeyID != "", "access_key_secret": c.AccessKeySecret != "",
		"sign_name": c.SignName != "", "template_code": c.TemplateCode != "",
	} {
		if given {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// shortestToken keeps plain parts of an address or header, such as "services" or "Bearer", from counting as secrets.
const shortestToken = 12

// Secrets lists the strings that must appear in no output, longest first. A webhook's address is
// a credential: it is listed whole, and so is each part that may be its token.
func (c Channel) Secrets() []string {
	secrets := []string{c.URL, c.Secret, c.Password, c.AccessKeySecret}
	parts := []string{c.AccessKeyID}
	if u, err := url.Parse(c.URL); err == nil {
		password, _ := u.User.Password()
		secrets = append(secrets, password)
		parts = append(parts, u.RawQuery, u.User.Username())
		parts = append(parts, strings.Split(u.Path, "/")...)
		for _, values := range u.Query() {
			parts = append(parts, values...)
		}
	}
	for _, value := range c.Headers {
		parts = append(parts, strings.Fields(value)...)
	}
	for _, part := range parts {
		if len(part) >= shortestToken {
			secrets = append(secrets, part, url.QueryEscape(part))
		}
	}
	slices.SortFunc(secrets, func(a, b string) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
	return slices.DeleteFunc(slices.Compact(secrets), func(s string) bool { return s == "" })
}
