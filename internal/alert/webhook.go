package alert

import (
	"context"
	"encoding/hex"
	"strconv"
	"time"
)

func sendWebhook(ctx context.Context, c Channel, d Digest) error {
	body := encode(struct {
		Digest
		Title string `json:"title"`
		Text  string `json:"text"`
	}{d, d.Title(), d.Text()})
	header := jsonHeader()
	for name, value := range c.Headers {
		header.Set(name, value)
	}
	header.Set("X-Dqgate-Delivery", d.ID)
	if c.Secret != "" {
		timestamp := strconv.FormatInt(time.Now().Unix(), 10)
		header.Set("X-Dqgate-Timestamp", timestamp)
		header.Set("X-Dqgate-Signature", "sha256="+hex.EncodeToString(hmacSHA256(c.Secret, timestamp+"."+string(body))))
	}
	_, err := postJSON(ctx, c.URL, header, body)
	return err
}
