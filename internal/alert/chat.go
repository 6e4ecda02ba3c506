package alert

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The limits, in bytes: of the request for DingTalk and Feishu, and of the text for WeCom and Slack.
const (
	dingTalkLimit = 20000
	feishuLimit   = 20000
	weComLimit    = 2048
	slackLimit    = 4000
)

type object = map[string]any

func sendDingTalk(ctx context.Context, c Channel, d Digest) error {
	address, err := url.Parse(c.URL)
	if err != nil {
		return withoutURL(err)
	}
	if c.Secret != "" {
		query := address.Query()
		timestamp := strconv.FormatInt(time.Now().UnixMilli(), 10)
		query.Set("timestamp", timestamp)
		query.Set("sign", dingTalkSignature(timestamp, c.Secret))
		address.RawQuery = query.Encode()
	}
	message := func(text string) []byte {
		return encode(object{"msgtype": "text", "text": object{"content": c.withKeyword(defuse(text))}})
	}
	text := d.textWithin(func(text string) bool { return len(message(text)) <= dingTalkLimit })
	return postToBot(ctx, address.String(), message(text), map[int]string{
		310000: "check the channel's secret and keyword, the robot's allowed addresses, and this machine's clock",
		410100: "a robot takes 20 messages a minute",
	})
}

func dingTalkSignature(milliseconds, secret string) string {
	return base64.StdEncoding.EncodeToString(hmacSHA256(secret, milliseconds+"\n"+secret))
}

func sendFeishu(ctx context.Context, c Channel, d Digest) error {
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	message := func(text string) []byte {
		body := object{"msg_type": "text", "content": object{"text": c.withKeyword(defuse(text))}}
		if c.Secret != "" {
			body["timestamp"], body["sign"] = timestamp, feishuSignature(timestamp, c.Secret)
		}
		return encode(body)
	}
	text := d.textWithin(func(text string) bool { return len(message(text)) <= feishuLimit })
	return postToBot(ctx, c.URL, message(text), map[int]string{
		19021: "check the channel's secret, and this machine's clock",
		11232: "a bot takes 100 messages a minute",
	})
}

func feishuSignature(seconds, secret string) string {
	return base64.StdEncoding.EncodeToString(hmacSHA256(seconds+"\n"+secret, ""))
}

func sendWeCom(ctx context.Context, c Channel, d Digest) error {
	text := d.textWithin(func(text string) bool { return len(defuse(text)) <= weComLimit })
	message := encode(object{"msgtype": "text", "text": object{"content": defuse(text)}})
	return postToBot(ctx, c.URL, message, map[int]string{45009: "a bot takes 20 messages a minute"})
}

func sendSlack(ctx context.Context, c Channel, d Digest) error {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	text := d.textWithin(func(text string) bool { return len(escape(text)) <= slackLimit })
	message := encode(object{"text": escape(text), "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
	_, err := postJSON(ctx, c.URL, jsonHeader(), message)
	return err
}

// postToBot reads the code that DingTalk, Feishu and WeCom put in the body of an HTTP 200. Their rate limits
// last a minute or more, so those refusals are left to a later run.
func postToBot(ctx context.Context, address string, message []byte, hints map[int]string) error {
	body, err := postJSON(ctx, address, jsonHeader(), message)
	if err != nil {
		return err
	}
	var reply struct {
		ErrCode, Code *int
		ErrMsg, Msg   string
	}
	if json.Unmarshal(body, &reply) != nil || reply.ErrCode == nil && reply.Code == nil {
		return errors.New("the answer is not a bot's; check the channel's url and type")
	}
	code := reply.ErrCode
	if code == nil {
		code = reply.Code
	}
	if *code == 0 {
		return nil
	}
	err = fmt.Errorf("refused with code %d: %s", *code, reply.ErrMsg+reply.Msg)
	if hint, ok := hints[*code]; ok {
		err = fmt.Errorf("%w (%s)", err, hint)
	}
	const busy = -1
	if *code == busy {
		return passing(err)
	}
	return err
}

func (c Channel) withKeyword(text string) string {
	return strings.TrimSpace(c.Keyword + " " + text)
}

var tagStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(\s*[A-Za-z/@!#])`) })

// defuse breaks the tags, mentions and links that bots honour even in plain text. They have no escape
// for these, so a look-alike stands in. A comparison such as "<= 200" is left alone.
func defuse(text string) string {
	return strings.NewReplacer("@", "＠", "](", "] (").Replace(tagStart().ReplaceAllString(text, "＜$1"))
}
