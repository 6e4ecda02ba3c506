package alert

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"dqgate/internal/result"
)

func digestOf(tables ...result.Table) Digest {
	return Route(runOf(tables...), make([]Past, len(tables)), []Subscription{{To: []string{"c"}}})["c"]
}

func blockedDigest() Digest { return digestOf(table("ds=2027-01-02", failing("keys", 3))) }

func deliver(t *testing.T, channelType string, d Digest) string {
	t.Helper()
	c, box := serve(t, channelType)
	if err := Send(t.Context(), c, d); err != nil {
		t.Fatalf("%s: %v", channelType, err)
	}
	_, texts := box.seen()
	if len(texts) != 1 {
		t.Fatalf("%s showed %q", channelType, texts)
	}
	return texts[0]
}

func TestKnownSignatures(t *testing.T) {
	address, _ := url.Parse("https://ecs.cn-shanghai.aliyuncs.com/?ImageId=win2019_1809_x64_dtc_zh-cn_40G_alibase_20230811.vhd&RegionId=cn-shanghai")
	acs := signACS3(Channel{AccessKeyID: "YourAccessKeyId", AccessKeySecret: "YourAccessKeySecret"}, address,
		"RunInstances", "2014-05-26", time.Date(2023, 10, 26, 10, 22, 32, 0, time.UTC), "3156853299f313e23d1673dc12e1703d")
	for got, want := range map[string]string{
		feishuSignature("1599360473", "secret"):          "q4jswNiMy51J5JuQV566yJat0/lQ/c+22kINzUgKsGU=",
		dingTalkSignature("1700000000000", "SECexample"): "uroalHrWHORz59talE1o26b8HuX2kOp8WlAN91F9Pj0=",
		// The worked example of Alibaba Cloud's signature method V3.
		acs.Get("Authorization"): "Signature=06563a9e1b43f5dfe96b81484da74bceab24a1d853912eee15083a6f0f3283c0",
	} {
		if !strings.HasSuffix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryChannelDelivers(t *testing.T) {
	for channelType := range vendors {
		want := blockedDigest().Text()
		if channelType == "sms" {
			want = "shop_orders ds=2027-01-02: blocked, 1 rules"
		}
		if got := deliver(t, channelType, blockedDigest()); !strings.HasSuffix(got, want) {
			t.Errorf("%s showed %q", channelType, got)
		}
		if got := deliver(t, channelType, Trial(time.Now())); !strings.Contains(strings.ToLower(got), "trial") {
			t.Errorf("%s showed %q for a trial", channelType, got)
		}
	}
}

func TestLongMessagesAreCutBetweenCharacters(t *testing.T) {
	for shift := range 4 {
		var tables []result.Table
		for day := range 30 {
			var results []result.Result
			for i := range 15 {
				r := failing(fmt.Sprint("r", i), 1)
				r.Message = strings.Repeat("x", shift) + strings.Repeat(`金额😀&"<`, 100)
				results = append(results, r)
			}
			tables = append(tables, table(fmt.Sprint("ds=", day, strings.Repeat("区", 40)), results...))
		}
		for channelType := range vendors {
			got := deliver(t, channelType, digestOf(tables...))
			if strings.ContainsRune(got, utf8.RuneError) {
				t.Errorf("%s: a character was split", channelType)
			}
			if channelType != "sms" && (len(got) < 2000 || !strings.Contains(got, "and 29 more") || !strings.Contains(got, "dqgate approve")) {
				t.Errorf("%s lost more than it must: %s", channelType, got)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	r := failing("keys", 1)
	r.Message = "<at user_id=\"all\">x</at> <!channel> <@U1> @all [pay](http://a.test) <a href=x>\nNext: forged\u202e, p99 <= 200"
	for _, channelType := range []string{"dingtalk", "feishu", "wecom", "slack"} {
		got := deliver(t, channelType, digestOf(table("ds=1", r)))
		live := []string{"<at", "</at", "<!", "<@", "<a ", "\nNext: forged", "\u202e"}
		comparison := "p99 &lt;= 200"
		if channelType != "slack" {
			live, comparison = append(live, "@all", "]("), "p99 <= 200"
		}
		for _, markup := range live {
			if strings.Contains(got, markup) {
				t.Errorf("%s lets %q through: %s", channelType, markup, got)
			}
		}
		if !strings.Contains(got, comparison) {
			t.Errorf("%s spoils a comparison: %s", channelType, got)
		}
	}
}

func TestWrongCredentialsAreExplainedAndNotRetried(t *testing.T) {
	for channelType, want := range map[string]string{
		"dingtalk": "310000: sign not match (check the channel's secret", "feishu": "19021", "webhook": "HTTP 401",
		"sms": "SignatureDoesNotMatch", "wecom": "93000", "slack": "HTTP 403 Forbidden: invalid_token",
	} {
		c, box := serve(t, channelType)
		if c.Secret == "" && channelType != "sms" {
			c.URL += "x"
		}
		c.Secret, c.AccessKeySecret = "mistyped", "mistyped"
		err := Send(t.Context(), c, blockedDigest())
		if requests, _ := box.seen(); err == nil || !strings.Contains(err.Error(), want) || requests != 1 {
			t.Errorf("%s: %v after %d requests", channelType, err, requests)
		}
	}
}

func TestRetries(t *testing.T) {
	busy := replies(503, "")
	for name, c := range map[string]struct {
		channel  string
		first    []http.HandlerFunc
		requests int
		failure  string
	}{
		"a busy robot":          {"dingtalk", []http.HandlerFunc{replies(200, `{"errcode":-1}`)}, 2, ""},
		"a short Retry-After":   {"slack", []http.HandlerFunc{replies(429, "rate_limited", "Retry-After", "1")}, 2, ""},
		"a long Retry-After":    {"slack", []http.HandlerFunc{replies(429, "rate_limited", "Retry-After", "600")}, 1, "HTTP 429"},
		"a server that is down": {"webhook", []http.HandlerFunc{busy, busy, busy}, 3, "HTTP 503"},
		"DingTalk's rate":       {"dingtalk", []http.HandlerFunc{replies(200, `{"errcode":410100}`)}, 1, "20 messages a minute"},
		"Feishu's rate":         {"feishu", []http.HandlerFunc{replies(200, `{"code":11232}`)}, 1, "100 messages a minute"},
		"WeCom's rate":          {"wecom", []http.HandlerFunc{replies(200, `{"errcode":45009}`)}, 1, "20 messages a minute"},
		"a proxy's page":        {"feishu", []http.HandlerFunc{replies(200, "<html>Log in</html>")}, 1, "not a bot's"},
		"an answer of no code":  {"wecom", []http.HandlerFunc{replies(200, "{}")}, 1, "not a bot's"},
		"a redirect":            {"slack", []http.HandlerFunc{replies(302, "", "Location", "/login")}, 1, "HTTP 302"},
		"an SMS quota":          {"sms", []http.HandlerFunc{replies(200, `{"Code":"isv.BUSINESS_LIMIT_CONTROL"}`)}, 1, "LIMIT_CONTROL"},
		"an SMS gateway error":  {"sms", []http.HandlerFunc{busy}, 1, "may have arrived"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			channel, box := serve(t, c.channel, c.first...)
			err := Send(ctx, channel, blockedDigest())
			requests, _ := box.seen()
			if requests != c.requests || (err == nil) != (c.failure == "") || !strings.Contains(fmt.Sprint(err), c.failure) {
				t.Errorf("%v after %d requests", err, requests)
			}
		})
	}
}

func TestOnlyAnSMSIsUncertainAfterATimeOut(t *testing.T) {
	for channelType := range vendors {
		ctx, cancel := context.WithCancel(t.Context())
		c, box := serve(t, channelType, func(w http.ResponseWriter, r *http.Request) { cancel(); hangs(w, r) })
		err := Send(ctx, c, blockedDigest())
		if requests, _ := box.seen(); err == nil || requests != 1 || errors.Is(err, ErrUncertain) != (channelType == "sms") {
			t.Errorf("%s: %v after %d requests", channelType, err, requests)
		}
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	echo := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			replies(status, fmt.Sprintf(`{"errcode":1,"errmsg":%[1]q,"Code":"x","Message":%[1]q}`, r.URL.Query().Get("access_token")))(w, r)
		}
	}
	for channelType := range vendors {
		t.Run(channelType, func(t *testing.T) {
			t.Parallel()
			echoing, _ := serve(t, channelType, echo(400))
			unreachable := echoing
			unreachable.URL = closed.URL + "/hook/short?key=" + testToken
			for _, c := range []Channel{echoing, unreachable} {
				err := Send(t.Context(), c, blockedDigest())
				if err == nil || errors.Is(err, ErrUncertain) || strings.Contains(err.Error(), testToken) || strings.Contains(err.Error(), "short") {
					t.Error(err)
				}
			}
		})
	}
}

func TestValidate(t *testing.T) {
	email := func(change func(*Channel)) Channel {
		c := Channel{Type: "email", Host: "mail.example.com", From: "dq@example.com", To: []string{"Data <data@example.com>"}}
		change(&c)
		return c
	}
	for want, c := range map[string]Channel{
		"":         email(func(*Channel) {}),
		"to":       email(func(c *Channel) { c.To = []string{"a@example.com, b@example.com"} }),
		"host":     email(func(c *Channel) { c.Host += ":587" }),
		"username": email(func(c *Channel) { c.Username = "dq" }),
		"tls":      email(func(c *Channel) { c.Username, c.Password, c.TLS = "dq", testSecret, "none" }),
		"url":      {Type: "dingtalk", URL: "example.com/" + testToken},
		"secret":   {Type: "wecom", URL: "https://example.com", Secret: testSecret},
		"from":     {Type: "email", Host: "h", To: []string{"a@example.com"}},
	} {
		got := ""
		c.Validate(func(key, message, hint string) {
			got += key
			if text := message + hint; strings.Contains(text, testToken) || strings.Contains(text, testSecret) {
				t.Errorf("%q shows a secret", text)
			}
		})
		if got != want {
			t.Errorf("complained of %q, want %q", got, want)
		}
	}
}
