package gate

import "strings"

// Redact blanks the project's passwords and tokens, which a driver's or a vendor's error may quote.
func (g *Gate) Redact(text string) string {
	for _, secret := range g.Project.Secrets() {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}
