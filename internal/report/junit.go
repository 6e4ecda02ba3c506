package report

import (
	"encoding/xml"
	"io"
	"strconv"

	"dqgate/internal/result"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
	Output     string          `xml:"system-out,omitempty"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each partition and a case for each result. Only what stops downstream is a
// failure or an error, so that a CI server agrees with the exit code.
func JUnit(w io.Writer, run *result.Run) error { return JUnitOf(w, run) }

// JUnitOf is JUnit for several runs in one report.
func JUnitOf(w io.Writer, runs ...*result.Run) error {
	report := junitReport{Name: "dqgate"}
	seconds := 0.0
	for _, run := range runs {
		seconds += run.Seconds
		for _, t := range run.Tables {
			report.Suites = append(report.Suites, tableSuite(t))
		}
		report.Suites = append(report.Suites, runSuite(run))
	}
	report.Time = junitSeconds(seconds)
	for i := range report.Suites {
		suite := &report.Suites[i]
		for _, c := range suite.Cases {
			suite.add(c)
			report.add(c)
		}
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func (n *junitCounts) add(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func junitSeconds(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 3, 64) }

// runSuite holds what can go wrong outside any rule.
func runSuite(run *result.Run) junitSuite {
	suite := junitSuite{
		Name: "run", Time: junitSeconds(0),
		Properties: []junitProperty{{"run_id", Clean(run.ID)}, {"verdict", string(run.Verdict)}},
		Output:     plainDetails(runNotes(run)) + Conclusion(run),
	}
	for _, d := range run.Domains {
		suite.Properties = append(suite.Properties, junitProperty{"q_score." + Clean(d.Name), Score(&d.QScore)})
	}
	if run.Command != nil {
		c := junitCase{Name: "command", Class: "run"}
		if run.Command.ExitCode != 0 || run.Verdict == result.NodeFailed {
			c.Error = &junitProblem{Message: commandWords(*run.Command)}
		}
		suite.Cases = append(suite.Cases, c)
	}
	if run.Error != "" {
		suite.Cases = append(suite.Cases, junitCase{Name: "run", Class: "run", Error: &junitProblem{Message: oneLine(run.Error)}})
	}
	return suite
}

func tableSuite(t result.Table) junitSuite {
	name := Clean(t.Name + " " + t.Partition)
	suite := junitSuite{
		Name: name, Time: junitSeconds(t.Seconds),
		Properties: []junitProperty{{"partition", Clean(t.Partition)}, {"verdict", string(t.Verdict)}, {"q_score", Score(t.QScore)}},
		Output:     plainDetails(tableNotes(t)),
	}
	for _, f := range t.Fields {
		prefix := "q_score." + Clean(f.Name)
		suite.Properties = append(suite.Properties, junitProperty{prefix, Score(&f.QScore)})
		for _, dimension := range result.Dimensions {
			var value *float64
			if score, ok := f.Dimensions[dimension]; ok {
				value = &score.Value
			}
			suite.Properties = append(suite.Properties, junitProperty{prefix + "." + string(dimension), Score(value)})
		}
	}
	names := ruleNames(t)
	for _, r := range t.Results {
		c := junitCase{Name: names[keyOf(r)], Class: name}
		problem := &junitProblem{Message: message(r), Text: plainDetails(details(r, Options{}))}
		switch stops := r.Blocks() && t.Approval == nil; {
		case stops && r.Status == result.Fail:
			c.Failure = problem
		case stops:
			c.Error = problem
		case r.Status == result.Pending:
			c.Skipped = &junitProblem{Message: "pending: " + problem.Message}
		case r.Status == result.Pass:
			c.Output = problem.Message
		default:
			c.Output = string(r.Status) + ", not blocking: " + problem.Message + "\n" + problem.Text
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite
}
