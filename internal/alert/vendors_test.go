package alert

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"
)

const (
	testToken  = "tok-3f9a1c77e2b04d"
	testSecret = "SEC-planted/+secret"
)

// A vendor judges a request as its service does. It returns the text that people would see, or else a refusal.
// The signatures are worked out here again, apart from the code under test.
type vendor func(r *http.Request, body []byte) (text string, status int, reply string)

var vendors = map[string]vendor{
	"dingtalk": dingTalk, "feishu": feishu, "wecom": weCom, "slack": slack, "webhook": webhook, "sms": alibabaSMS,
}

func mac(key, message string) []byte {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(message))
	return h.Sum(nil)
}

func recent(timestamp string, unit time.Duration) bool {
	n, err := strconv.ParseInt(timestamp, 10, 64)
	return err == nil && time.Since(time.Unix(0, n*int64(unit))).Abs() < time.Hour
}

// decodes refuses unknown fields, such as one that would mention someone.
func decodes(r *http.Request, body []byte, into any) bool {
	decoder := json.NewDecoder(strings.NewReader(string(body)))
	decoder.DisallowUnknownFields()
	return r.Method == http.MethodPost && strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") &&
		utf8.Valid(body) && decoder.Decode(into) == nil
}

type botText struct {
	MsgType string
	Text    struct{ Content string }
}

func dingTalk(r *http.Request, body []byte) (string, int, string) {
	query := r.URL.Query()
	timestamp := query.Get("timestamp")
	var m botText
	switch {
	case query.Get("access_token") != testToken:
		return "", 200, `{"errcode":300005,"errmsg":"token is not exist"}`
	case !recent(timestamp, time.Millisecond) || query.Get("sign") != base64.StdEncoding.EncodeToString(mac(testSecret, timestamp+"\n"+testSecret)):
		return "", 200, `{"errcode":310000,"errmsg":"sign not match"}`
	case len(body) > 20000:
		return "", 200, `{"errcode":460101,"errmsg":"message too long"}`
	case !decodes(r, body, &m) || m.MsgType != "text":
		return "", 200, `{"errcode":40035,"errmsg":"missing json"}`
	case !strings.Contains(m.Text.Content, "数据质量"):
		return "", 200, `{"errcode":310000,"errmsg":"keywords not in content"}`
	}
	return m.Text.Content, 200, `{"errcode":0,"errmsg":"ok"}`
}

func feishu(r *http.Request, body []byte) (string, int, string) {
	var m struct {
		Timestamp, Sign string
		MsgType         string `json:"msg_type"`
		Content         struct{ Text string }
	}
	switch {
	case len(body) > 20<<10 || !decodes(r, body, &m) || m.MsgType != "text":
		return "", 400, `{"code":9499,"msg":"Bad Request"}`
	case !recent(m.Timestamp, time.Second) || m.Sign != base64.StdEncoding.EncodeToString(mac(m.Timestamp+"\n"+testSecret, "")):
		return "", 200, `{"code":19021,"msg":"sign match fail"}`
	}
	return m.Content.Text, 200, `{"code":0,"msg":"success"}`
}

func weCom(r *http.Request, body []byte) (string, int, string) {
	var m botText
	switch {
	case r.URL.Query().Get("access_token") != testToken:
		return "", 200, `{"errcode":93000,"errmsg":"invalid webhook url"}`
	case !decodes(r, body, &m) || m.MsgType != "text":
		return "", 200, `{"errcode":40008,"errmsg":"invalid message type"}`
	case len(m.Text.Content) > 2048:
		return "", 200, `{"errcode":40058,"errmsg":"text.content exceed max length 2048"}`
	}
	return m.Text.Content, 200, `{"errcode":0,"errmsg":"ok"}`
}

func slack(r *http.Request, body []byte) (string, int, string) {
	var m struct {
		Text        string
		Mrkdwn      *bool
		UnfurlLinks bool `json:"unfurl_links"`
		UnfurlMedia bool `json:"unfurl_media"`
	}
	switch {
	case r.URL.Query().Get("access_token") != testToken:
		return "", 403, "invalid_token"
	case !decodes(r, body, &m) || m.Mrkdwn == nil || *m.Mrkdwn || strings.ContainsAny(m.Text, "<>"):
		return "", 400, "invalid_payload"
	case utf8.RuneCountInString(m.Text) > 4000:
		return "", 400, "msg_too_long"
	}
	return m.Text, 200, "ok"
}

func webhook(r *http.Request, body []byte) (string, int, string) {
	timestamp := r.Header.Get("X-Dqgate-Timestamp")
	var m struct {
		Digest
		Title, Text string
	}
	switch {
	case !recent(timestamp, time.Second) || r.Header.Get("X-Dqgate-Signature") != fmt.Sprintf("sha256=%x", mac(testSecret, timestamp+"."+string(body))):
		return "", 401, "bad signature"
	case r.Header.Get("X-Team") != "data" || !decodes(r, body, &m) || m.ID != r.Header.Get("X-Dqgate-Delivery"):
		return "", 400, "bad request"
	}
	return m.Text, 204, ""
}

func alibabaSMS(r *http.Request, body []byte) (string, int, string) {
	query := r.URL.Query()
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(query)) {
		pairs = append(pairs, key+"="+strings.ReplaceAll(url.QueryEscape(query.Get(key)), "+", "%20"))
	}
	names, lines := "host", "host:"+r.Host+"\n"
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		if lower := strings.ToLower(name); strings.HasPrefix(lower, "x-acs-") {
			names, lines = names+";"+lower, lines+lower+":"+r.Header.Get(name)+"\n"
		}
	}
	canonical := fmt.Sprintf("%s\n%s\n%s\n%s\n%s\n%x", r.Method, r.URL.Path, strings.Join(pairs, "&"), lines, names, sha256.Sum256(body))
	signature := mac(testSecret, fmt.Sprintf("ACS3-HMAC-SHA256\n%x", sha256.Sum256([]byte(canonical))))
	if r.Header.Get("Authorization") != fmt.Sprintf("ACS3-HMAC-SHA256 Credential=key,SignedHeaders=%s,Signature=%x", names, signature) {
		return "", 400, `{"Code":"SignatureDoesNotMatch","Message":"Specified signature does not match our calculation."}`
	}
	var p map[string]string
	if r.Header.Get("x-acs-action") != "SendSms" || r.Header.Get("x-acs-version") != "2017-05-25" ||
		query.Get("PhoneNumbers") != "13800000000,13900000000" || json.Unmarshal([]byte(query.Get("TemplateParam")), &p) != nil {
		return "", 200, `{"Code":"isv.INVALID_PARAMETERS","Message":"invalid"}`
	}
	for _, value := range p {
		if value == "" || utf8.RuneCountInString(value) > 35 {
			return "", 200, `{"Code":"isv.PARAM_LENGTH_LIMIT","Message":"too long"}`
		} else if strings.ContainsAny(value, "./") {
			return "", 200, `{"Code":"isv.PARAM_NOT_SUPPORT_URL","Message":"no links"}`
		}
	}
	return fmt.Sprintf("%s %s: %s, %s rules", p["table"], p["partition"], p["status"], p["count"]), 200, `{"Code":"OK","Message":"OK"}`
}

// inbox is what a local server was asked, and what it showed.
type inbox struct {
	sync.Mutex
	requests int
	texts    []string
}

func (i *inbox) seen() (int, []string) {
	i.Lock()
	defer i.Unlock()
	return i.requests, i.texts
}

// serve starts a vendor's server, whose first requests go to the given handlers, and returns a channel to it.
func serve(t *testing.T, channelType string, first ...http.HandlerFunc) (Channel, *inbox) {
	box := &inbox{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		box.Lock()
		box.requests++
		if n := box.requests; n <= len(first) {
			box.Unlock()
			first[n-1](w, r)
			return
		}
		defer box.Unlock()
		text, status, reply := vendors[channelType](r, body)
		if text != "" {
			box.texts = append(box.texts, text)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	c := Channel{Type: channelType, URL: server.URL + "/send?access_token=" + testToken}
	switch channelType {
	case "dingtalk":
		c.Secret, c.Keyword = testSecret, "数据质量"
	case "feishu":
		c.Secret = testSecret
	case "webhook":
		c.Secret, c.Headers = testSecret, map[string]string{"X-Team": "data"}
	case "sms":
		c = Channel{
			Type: "sms", URL: server.URL, AccessKeyID: "key", AccessKeySecret: testSecret,
			SignName: "数据 *平台~", TemplateCode: "SMS_1", To: []string{"13800000000", "13900000000"},
		}
	}
	c.Validate(func(key, message, _ string) { t.Errorf("%s: %s", key, message) })
	return c, box
}

func replies(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) == 2 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
