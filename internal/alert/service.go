package alert

// service is what dqgate knows of one type of channel.
type service struct {
	required, optional []string
}

func serviceOf(channelType string) (service, bool) {
	webhook := []string{"url"}
	s, known := map[string]service{
		"dingtalk": {webhook, []string{"secret", "keyword"}},
		"feishu":   {webhook, []string{"secret", "keyword"}},
		"wecom":    {webhook, nil},
		"slack":    {webhook, nil},
		"webhook":  {webhook, []string{"secret", "headers"}},
		"email":    {[]string{"host", "from", "to"}, []string{"port", "tls", "username", "password"}},
		"sms":      {[]string{"access_key_id", "access_key_secret", "sign_name", "template_code", "to"}, webhook},
	}[channelType]
	return s, known
}
