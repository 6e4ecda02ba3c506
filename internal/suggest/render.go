package suggest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// topic is a group of rules in the file.
type topic struct {
	// id names its rules, and label the topic in the summary.
	id, label, comment string
	// perColumn is set where a rule on one column is named after it.
	perColumn bool
}

var (
	schemaTopic       = &topic{"schema", "schema", "A dropped or retyped column blocks, and a new one warns.", false}
	keyTopic          = &topic{"key", "key", "No row lacks its key, or repeats another's.", false}
	compositeKeyTopic = &topic{"key", "key", "These columns have told the rows apart. If they are the key, remove the limits.", false}
	requiredTopic     = &topic{"required", "required", "Never NULL on a normal day.", false}
	optionalTopic     = &topic{"filled", "sometimes NULL", "Sometimes NULL. The limits lie above the share on normal days.", true}
	valuesTopic       = &topic{"values", "value sets", "The values seen on normal days.", true}
	formatTopic       = &topic{"format", "formats", "The form of the text.", true}
	rangeTopic        = &topic{"range", "ranges", "Wide bounds, which catch a wrong sign or unit. Narrow them where you know better.", true}
	orderTopic        = &topic{"order", "order of times", "Times that have always come in this order.", false}
	calendarTopic     = &topic{"calendar", "calendar", "These columns repeat the partition's date.", false}
	freshnessTopic    = &topic{"fresh", "freshness", "The lag counts from the scheduled time, and allows for any. Lower it to suit your schedule.", false}
	forecastTopic     = &topic{"volume", "volume", "The row count lies in a band forecast from its past. Weak: add `strength: strong` to block.", false}
	volumeTopic       = &topic{"volume", "volume", "The change in the row count. Weak: remove `strength` to block.", false}
	driftTopic        = &topic{"drift", "drift", "Each distribution against the partitions before. Weak: add `strength: strong` to block.", true}

	topics = []*topic{
		schemaTopic, keyTopic, compositeKeyTopic, requiredTopic, optionalTopic, valuesTopic, formatTopic, rangeTopic,
		orderTopic, calendarTopic, freshnessTopic, forecastTopic, volumeTopic, driftTopic,
	}
)

// scalar is text as YAML, within brackets or outside them. Any reader takes it for that text.
func scalar(text string) string {
	reserved := slices.Contains(strings.Fields("null true false yes no on off y n"), strings.ToLower(text))
	switch quoted := strconv.Quote(text); {
	case simpleName().MatchString(strings.NewReplacer(".", "_", "-", "_").Replace(text)) && !reserved && !strings.ContainsAny(text[:1], ".-"):
		return text
	case strings.Contains(text, `"`) && !strings.ContainsFunc(text, func(c rune) bool { return !strconv.IsPrint(c) }):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	default:
		return quoted
	}
}

func scalars(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = scalar(text)
	}
	return quoted
}

// gap joins the items of a list. It marks where a long line may break, and no scalar holds it.
const gap = ",\x00"

func list(items []string) string { return "[" + strings.Join(items, gap) + "]" }

const lineWidth = 120

// wrap breaks a line at its gaps.
func wrap(line, indent string) string {
	var b strings.Builder
	width := 0
	for i, piece := range strings.Split(line, gap) {
		switch {
		case i > 0 && width+len(piece)+3 > lineWidth:
			b.WriteString(",\n" + indent)
			width = len(indent)
		case i > 0:
			b.WriteString(", ")
			width += 2
		}
		b.WriteString(piece)
		width += len(piece)
	}
	return b.String() + "\n"
}

// entry spells a rule on one line if it fits, and otherwise with a line for each key.
func (c *candidate) entry(id string, columns []string) string {
	pairs := []string{"id: " + scalar(id), "kind: " + c.kind}
	switch names := scalars(columns); {
	case len(c.columns) > 1:
		pairs = append(pairs, "cols: ["+list(names)+"]")
	case len(names) > 1:
		pairs = append(pairs, "cols: "+list(names))
	case len(names) == 1:
		pairs = append(pairs, "col: "+names[0])
	}
	pairs = slices.Concat(pairs, c.terms, c.limits)
	if line := "  - {" + strings.Join(pairs, ", ") + "}"; len(line) <= lineWidth {
		return strings.ReplaceAll(line, gap, ", ") + "\n"
	}
	text := "  - " + pairs[0] + "\n"
	for _, pair := range pairs[1:] {
		text += wrap("    "+pair, "      ")
	}
	return text
}

// renderApart gives each candidate a rule of its own, whose id is its position.
func renderApart(candidates []*candidate) string {
	text := "rules:\n"
	for i, c := range candidates {
		text += c.entry(strconv.Itoa(i), c.columns)
	}
	return text
}

// renderRules merges the candidates that differ only in their column, and comments on each topic.
func renderRules(candidates []*candidate) string {
	var sections []string
	ids := map[string]bool{}
	for _, t := range topics {
		var section string
		left := about(t, candidates)
		for len(left) > 0 {
			first := left[0]
			var columns []string
			others := slices.DeleteFunc(slices.Clone(left), func(c *candidate) bool {
				alike := slices.Equal(c.terms, first.terms) && slices.Equal(c.limits, first.limits)
				if alike {
					columns = append(columns, c.columns...)
				}
				return alike
			})
			// Two columns are more likely alike by chance than by nature.
			if t.perColumn && len(columns) == 2 {
				columns, others = first.columns, left[1:]
			}
			left = others
			name := t.id
			if t.perColumn && len(columns) == 1 && simpleName().MatchString(columns[0]) {
				name = columns[0] + "_" + t.id
			}
			id := name
			for n := 2; ids[id]; n++ {
				id = fmt.Sprint(name, "_", n)
			}
			ids[id] = true
			section += first.entry(id, columns)
		}
		if section != "" {
			sections = append(sections, "  # "+t.comment+"\n"+section)
		}
	}
	return "rules:\n" + strings.Join(sections, "\n")
}

func about(t *topic, candidates []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.topic != t })
}

// renderKeys spells the table's keys that the profile decides.
func (f *profile) renderKeys() string {
	text := "# No partition column was found, so the whole table is checked. To name one: partition: ds=$[yyyy-mm-dd-1]\n"
	if f.table.HasPast() {
		spec := f.table.Partition.String()
		if strings.ContainsAny(spec, `:#"'`) || !simpleName().MatchString(f.table.Partition.Columns()[0]) {
			spec = scalar(spec)
		}
		text = "partition: " + spec + "\n"
	}
	if slices.Contains(f.allowEmpty, "true") {
		text += "allow_empty: true  # many past partitions have no rows; remove this if each should have some\n"
	} else if f.allowEmpty != nil {
		text += "allow_empty: [" + strings.Join(f.allowEmpty, ", ") + "]  # on other days, a partition with no rows blocks\n"
	}
	var secrets []string
	for _, c := range f.columns {
		if c.secret() {
			secrets = append(secrets, c.Name)
		}
	}
	for _, c := range f.rest {
		if namesSecret(c.Name) {
			secrets = append(secrets, c.Name)
		}
	}
	if secrets != nil {
		text += wrap("sensitive: "+list(scalars(secrets))+"  # their values are never shown", "  ")
	}
	return text
}
