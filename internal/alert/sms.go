package alert

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
	"uuid"
)

// smsParameterLimit is the most characters that a template's variable takes.
const smsParameterLimit = 35

// sendSMS calls Alibaba Cloud's SendSms. The call is not idempotent, so once it may have been
// received it is repeated only after a clear refusal.
func sendSMS(ctx context.Context, c Channel, d Digest) error {
	address, err := url.Parse(cmp.Or(c.URL, "https://dysmsapi.aliyuncs.com"))
	if err != nil {
		return withoutURL(err)
	}
	address.Path = "/"
	address.RawQuery = strings.ReplaceAll(url.Values{
		"PhoneNumbers":  {strings.Join(c.To, ",")},
		"SignName":      {c.SignName},
		"TemplateCode":  {c.TemplateCode},
		"TemplateParam": {string(encode(d.smsParameters()))},
	}.Encode(), "+", "%20")
	header := signACS3(c, address, "SendSms", "2017-05-25", time.Now(), uuid.NewV4().String())

	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	reply, err := post(ctx, address.String(), header, nil)
	if err != nil && connected.Load() {
		return fmt.Errorf("%w: %v", ErrUncertain, err)
	} else if err != nil {
		return err
	}
	var outcome struct{ Code, Message string }
	switch unreadable := json.Unmarshal(reply.body, &outcome) != nil || outcome.Code == ""; {
	case outcome.Code == "OK":
		return nil
	case reply.status >= 500:
		return fmt.Errorf("%w: %v", ErrUncertain, reply.failure())
	case unreadable:
		return cmp.Or(reply.failure(), errors.New("the answer is not SendSms's; check the channel's url"))
	default:
		return fmt.Errorf("refused with code %s: %s", outcome.Code, outcome.Message)
	}
}

func (d Digest) smsParameters() map[string]string {
	table, partition, status, count := d.subject(), "-", "error", 0
	if d.Trial {
		table, status = "dqgate", "trial"
	}
	if len(d.Entries) > 0 && (d.Error == "" || d.Entries[0].Recovery == nil) {
		table, partition, status = d.Entries[0].Table, d.Entries[0].Partition, d.Entries[0].state()
	}
	for _, e := range d.Entries {
		count += len(e.Problems) + e.MoreProblems
	}
	return map[string]string{"table": smsWord(table), "partition": smsWord(partition), "status": status, "count": strconv.Itoa(count)}
}

// smsWord keeps out whatever may be taken for a link, as shop.orders would be.
func smsWord(text string) string {
	word := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -=", r) {
			return r
		}
		return '_'
	}, text))
	return string(word[:min(len(word), smsParameterLimit)])
}

// signACS3 returns the headers of a POST with no body. The address's query must be in canonical form.
func signACS3(c Channel, address *url.URL, action, version string, now time.Time, nonce string) http.Header {
	const algorithm = "ACS3-HMAC-SHA256"
	bodyHash := fmt.Sprintf("%x", sha256.Sum256(nil))
	header := http.Header{"Accept": {"application/json"}}
	var names []string
	var lines strings.Builder
	for _, field := range [][2]string{ // in the order of their names
		{"host", address.Host},
		{"x-acs-action", action},
		{"x-acs-content-sha256", bodyHash},
		{"x-acs-date", now.UTC().Format(time.RFC3339)},
		{"x-acs-signature-nonce", nonce},
		{"x-acs-version", version},
	} {
		header.Set(field[0], field[1])
		names = append(names, field[0])
		lines.WriteString(field[0] + ":" + field[1] + "\n")
	}
	signed := strings.Join(names, ";")
	canonical := strings.Join([]string{http.MethodPost, "/", address.RawQuery, lines.String(), signed, bodyHash}, "\n")
	signature := hmacSHA256(c.AccessKeySecret, fmt.Sprintf("%s\n%x", algorithm, sha256.Sum256([]byte(canonical))))
	header.Set("Authorization", fmt.Sprintf("%s Credential=%s,SignedHeaders=%s,Signature=%x", algorithm, c.AccessKeyID, signed, signature))
	return header
}
