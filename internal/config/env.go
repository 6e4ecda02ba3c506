package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}`) })

// unsetError lists the variables that a value needs and the environment lacks.
type unsetError []string

func (names unsetError) Error() string {
	if len(names) == 1 {
		return fmt.Sprintf("the environment variable %s is not set", names[0])
	}
	return fmt.Sprintf("the environment variables %s are not set", strings.Join(names, ", "))
}

// expand replaces each ${NAME} in text by the variable's value, which it adds to unset if there is none.
// escape, unless nil, fits the value to its place, which is given as an offset in text.
func expand(text string, unset *unsetError, escape func(value string, at int) string) string {
	var b strings.Builder
	done := 0
	for _, match := range variable().FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		value, set := os.LookupEnv(name)
		if !set && !slices.Contains(*unset, name) {
			*unset = append(*unset, name)
		}
		if escape != nil {
			value = escape(value, match[0])
		}
		b.WriteString(text[done:match[0]] + value)
		done = match[1]
	}
	return b.String() + text[done:]
}
