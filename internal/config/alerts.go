package config

import (
	"maps"
	"slices"
	"strings"

	"dqgate/internal/alert"
	"dqgate/internal/yamlfile"
)

// Channel returns a channel. It fails if the channel needs an environment variable that is not set.
func (p *Project) Channel(name string) (alert.Channel, error) {
	if unset := p.unsetChannels[name]; unset != nil {
		return alert.Channel{}, unset
	}
	channel, known := p.Channels[name]
	if !known {
		names := slices.AppendSeq(slices.Collect(maps.Keys(p.Channels)), maps.Keys(p.unsetChannels))
		message, hint := unknownChannel(name, names)
		return channel, Problems{{Message: message, Hint: hint}}
	}
	return channel, nil
}

// CheckChannels fails if a channel that a subscription names needs an environment variable that is not set.
// A command that alerts calls it before it runs anything.
func (p *Project) CheckChannels() error {
	var problems Problems
	for _, subscription := range p.Subscriptions {
		for _, name := range subscription.To {
			problems = append(problems, p.unsetChannels[name]...)
		}
	}
	if len(problems) > 0 {
		return problems.Sorted()
	}
	return nil
}

func unknownChannel(name string, known []string) (message, hint string) {
	if len(known) == 0 {
		return "unknown channel " + name, "list it under `channels` in " + FileName
	}
	return "unknown channel " + name, yamlfile.Suggest(name, slices.Sorted(slices.Values(known)))
}

func (l *loader) loadChannels(nodes map[string]*yamlfile.Node) {
	for name, written := range nodes {
		var unset Problems
		var channel alert.Channel
		n := withVariables(written, "", &unset)
		problems := yamlfile.DecodeShared(n, "a channel", &channel)
		if len(problems) == 0 && n.Sound() {
			channel.Validate(func(key, message, hint string) {
				problems = append(problems, n.Nearest(key).Problem(message, hint))
			})
		}
		// A value cannot be judged while its variable is unset.
		l.report(slices.DeleteFunc(problems, func(p yamlfile.Problem) bool {
			return slices.ContainsFunc(unset, func(u yamlfile.Problem) bool { return u.Position == p.Position })
		})...)
		l.secrets = append(l.secrets, channel.Secrets()...)
		if unset == nil {
			l.Channels[name] = channel
			continue
		}
		l.unsetChannels[name] = l.discreet(unset)
		if l.options.Lint {
			l.warn(unset...)
		}
	}
}

// withVariables returns a copy of the value of a key, with the environment filled in where it is set.
func withVariables(n *yamlfile.Node, key string, problems *Problems) *yamlfile.Node {
	filled := *n
	filled.Items, filled.Pairs = slices.Clone(n.Items), slices.Clone(n.Pairs)
	for i, item := range n.Items {
		filled.Items[i] = withVariables(item, key, problems)
	}
	for i, pair := range n.Pairs {
		filled.Pairs[i].Value = withVariables(pair.Value, pair.Key.Text, problems)
	}
	if n.Kind != yamlfile.Scalar {
		return &filled
	}
	var unset unsetError
	if strings.EqualFold(key, "url") {
		filled.Text = expandDSN(n.Text, &unset)
	} else {
		filled.Text = expand(n.Text, &unset, nil)
	}
	if unset != nil {
		*problems = append(*problems, n.Problem(unset.Error(), ""))
		return n
	}
	if filled.Text == "" && n.Text != "" {
		*problems = append(*problems, n.Problem("the environment gives "+n.Text+" no value", ""))
		return n
	}
	return &filled
}

func (l *loader) loadSubscriptions(nodes []*yamlfile.Node, channels map[string]*yamlfile.Node) {
	for _, n := range nodes {
		var subscription alert.Subscription
		if n == nil || !l.report(yamlfile.DecodeShared(n, "a subscription", &subscription)...) || !n.Sound() {
			continue
		}
		subscription.Validate(func(key, message, hint string) { l.report(n.Nearest(key).Problem(message, hint)) })
		for _, to := range n.Get("to").Elements() {
			if channels[to.Text] == nil {
				l.report(to.Problem(unknownChannel(to.Text, slices.Collect(maps.Keys(channels)))))
			}
		}
		l.Subscriptions = append(l.Subscriptions, subscription)
	}
}
