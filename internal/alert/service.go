package alert

import "context"

// service is what dqgate knows of one type of channel.
type service struct {
	send               func(context.Context, Channel, Digest) error
	required, optional []string
}

func serviceOf(channelType string) (service, bool) {
	address := []string{"url"}
	s, known := map[string]service{
		"dingtalk": {sendDingTalk, address, []string{"secret", "keyword"}},
		"feishu":   {sendFeishu, address, []string{"secret", "keyword"}},
		"wecom":    {sendWeCom, address, nil},
		"slack":    {sendSlack, address, nil},
		"webhook":  {sendWebhook, address, []string{"secret", "headers"}},
		"email":    {sendEmail, []string{"host", "from", "to"}, []string{"port", "tls", "username", "password"}},
		"sms":      {sendSMS, []string{"access_key_id", "access_key_secret", "sign_name", "template_code", "to"}, address},
	}[channelType]
	return s, known
}
