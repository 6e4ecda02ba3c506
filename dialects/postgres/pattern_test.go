package postgres

import "testing"

func TestPattern(t *testing.T) {
	for re2, want := range map[string]string{
		`\d{3}`:      `^(?:[0-9]{3,3})$`,
		`ab|c.`:      `^(?:(?:ab|c[^\n]))$`,
		`(?i)k`:      `^(?:[Kk\u212A])$`,
		`[^a]+?`:     `^(?:[^a]+)$`,
		`金\.😀`:       `^(?:\u91D1\.\U0001F600)$`,
		`\d{300,}`:   `^(?:[0-9]{255,255}[0-9]{45,})$`,
		`\d{1,300}`:  `^(?:[0-9]{1,255}[0-9]{0,45})$`,
		`(?P<n>ab)*`: `^(?:(?:ab)*)$`,
	} {
		if got, err := New().Pattern(re2); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", re2, got, err, want)
		}
	}
	if _, err := New().Pattern(`(?=a)`); err == nil {
		t.Error("look-ahead is not RE2")
	}
}
