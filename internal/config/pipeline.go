package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"dqgate/internal/partition"
	"dqgate/internal/result"
	"dqgate/internal/rule"
	"dqgate/internal/yamlfile"
)

// Stage is a pipeline stage that is passed over, since it is not a check.
type Stage struct {
	Name, Type string
	At         yamlfile.Position
}

const (
	schemaStage  = "validate.schema"
	dqStage      = "validate.dq"
	leakageStage = "validate.leakage"
)

type pipelineFile struct {
	Name    string         `yaml:"name" doc:"The pipeline's name."`
	Version string         `yaml:"version" doc:"The pipeline's version."`
	Stage   *yamlfile.Node `yaml:"stage" doc:"A single stage."`
	Layers  []struct {
		Name   string           `yaml:"name" doc:"The layer's name."`
		Stages []*yamlfile.Node `yaml:"stages" required:"true" doc:"The layer's stages."`
	} `yaml:"layers" doc:"Groups of stages."`
	Metrology      metrology `yaml:"metrology" doc:"Units are always SI, and their dimensions are always checked."`
	References     []string  `yaml:"references" doc:"Documents to list in the manifest."`
	ExportManifest struct {
		Version    string         `yaml:"version" doc:"Not used."`
		Artifacts  *yamlfile.Node `yaml:"artifacts" doc:"Not used: the manifest lists the files that were written."`
		References []string       `yaml:"references" doc:"Documents to list in the manifest."`
	} `yaml:"export_manifest" doc:"What the manifest should hold."`
}

type metrology struct {
	Units    string `yaml:"units" enum:"SI"`
	CheckDim string `yaml:"check_dim" enum:"true"`
}

// stageKeys are the keys that a stage has beyond, or in place of, those of rule.Table.
type stageKeys struct {
	Name    string               `yaml:"name" required:"true" doc:"The stage's name, which --node selects."`
	Type    string               `yaml:"type" required:"true" enum:"validate.schema,validate.dq,validate.leakage" doc:"What the stage does."`
	Impl    string               `yaml:"impl" doc:"Not used."`
	Inputs  []partition.Template `yaml:"inputs" required:"true" doc:"The first is the table to check."`
	Outputs []string             `yaml:"outputs" doc:"The names of what the stage gives."`
	DQ      struct {
		Sample       *rule.Sample      `yaml:"sample" doc:"A sample that serves distribution and drift gates."`
		Significance rule.Significance `yaml:"significance" doc:"The level of statistical tests."`
		Gates        []*yamlfile.Node  `yaml:"gates" doc:"The rules."`
	} `yaml:"dq" doc:"The gates, and how they sample."`
	Leakage *yamlfile.Node `yaml:"leakage" doc:"The keys of a leakage rule, such as policy."`
	Retries struct {
		Max     *int   `yaml:"max" short:"true" doc:"How often to try again after a transient error."`
		Backoff string `yaml:"backoff" enum:"expo" doc:"The waits always grow exponentially."`
	} `yaml:"retries" doc:"Retries after transient errors."`
	TimeoutSeconds uint32    `yaml:"timeout_s" doc:"The longest that the stage may take, in seconds."`
	Metrology      metrology `yaml:"metrology" doc:"Units are always SI, and their dimensions are always checked."`
	References     []string  `yaml:"references" doc:"Documents to list in the manifest."`
	pathQuantity
}

// pathQuantity describes a quantity that is integrated along a path. It documents, and decides nothing.
type pathQuantity struct {
	DeltaForm string `yaml:"delta_form" doc:"The form in which a path quantity is written."`
	Path      string `yaml:"path" doc:"The path of a path quantity."`
	Measure   string `yaml:"measure" doc:"The measure of a path quantity."`
}

func (l *loader) loadPipeline(n *yamlfile.Node, path string) {
	var file pipelineFile
	decoded := l.report(yamlfile.DecodeShared(n, "a pipeline", &file)...)
	stages := file.Stage.Elements()
	for _, layer := range file.Layers {
		stages = append(slices.Clip(stages), layer.Stages...)
	}
	if decoded && len(stages) == 0 {
		l.report(n.Problem("the pipeline has no stages", ""))
	}
	for _, stage := range stages {
		switch kind := stage.Word("type"); {
		case stage == nil:
		// A stage that looks like a check is never passed over: its type may be misspelt.
		case kind == "" || strings.HasPrefix(kind, "valid") || stage.Get("dq") != nil || isNearStageType(kind):
			l.loadStage(stage, path, slices.Concat(file.References, file.ExportManifest.References))
		default:
			l.Skipped = append(l.Skipped, Stage{cmp.Or(stage.Get("name"), stage).Text, kind, stage.Position()})
		}
	}
}

func isNearStageType(kind string) bool {
	_, near := yamlfile.Nearest(kind, []string{schemaStage, dqStage, leakageStage})
	return near
}

func (l *loader) loadStage(n *yamlfile.Node, path string, references []string) {
	var keys stageKeys
	t := &rule.Table{}
	decoded := l.report(l.lintStage(n, yamlfile.DecodeShared(n, "a stage", &keys, t))...)
	if n.Kind != yamlfile.Mapping {
		return
	}
	switch {
	case len(keys.Inputs) == 0 && decoded:
		decoded = l.report(n.Nearest("inputs").Problem("the stage has no input", "name the table first in `inputs`"))
	case len(keys.Inputs) == 0:
	case t.Table.IsZero() && t.Query.IsZero():
		t.Table = keys.Inputs[0]
	default:
		t.Name = keys.Inputs[0].String()
	}
	t.Nodes, t.Outputs, t.References = append(t.Nodes, keys.Name), keys.Outputs, slices.Concat(references, keys.References)
	t.Sample, t.Significance = cmp.Or(keys.DQ.Sample, t.Sample), cmp.Or(keys.DQ.Significance, t.Significance)
	t.Retries, t.Timeout = keys.Retries.Max, cmp.Or(partition.Duration(time.Duration(keys.TimeoutSeconds)*time.Second), t.Timeout)

	d := l.newDraft(t, n, path, decoded, n.Get("dq"))
	d.checkable = d.checkable && (keys.Type != dqStage || t.Contract != nil)
	gates := append(ownGates(n, keys, t.Contract), keys.DQ.Gates...)
	if decoded && len(gates) == 0 && n.Sound() {
		l.report(n.Problem("the stage has no gates", "list them under `dq.gates`"))
	}
	for _, gate := range gates {
		l.loadGate(d, gate)
	}
	l.addStage(d, keys.Name)
}

// ownGates returns the gates that a stage's type, or its key leakage, stands for.
func ownGates(n *yamlfile.Node, keys stageKeys, contract *rule.Contract) (gates []*yamlfile.Node) {
	lacks := func(kind string) bool {
		return !slices.ContainsFunc(keys.DQ.Gates, func(gate *yamlfile.Node) bool { return gate.Word("kind") == kind })
	}
	at := n.Nearest("type")
	if keys.Type == schemaStage && lacks("schema") {
		gates = append(gates, at.With("kind", at.WithText("schema")))
	}
	if keys.Leakage != nil || keys.Type == leakageStage && lacks("leakage") {
		gate := cmp.Or(keys.Leakage, at).With("kind", at.WithText("leakage"))
		if keys.Leakage == nil {
			gate = gate.With("policy", policiesOf(contract, at))
		}
		gates = append(gates, gate)
	}
	return gates
}

// policiesOf lists the leakage policies for which the contract has a column.
func policiesOf(contract *rule.Contract, at *yamlfile.Node) *yamlfile.Node {
	list := at.WithText("")
	list.Kind = yamlfile.List
	for i, role := range []string{"object", "time", "scene"} {
		if len(contract.Role(role)) > 0 {
			list.Items = append(list.Items, at.WithText(leakagePolicies()[i]))
		}
	}
	return list
}

// addStage joins the stages that check the same rows into one table, which then has one verdict. A stage that cannot
// join those before it is a table of its own, named input:stage.
func (l *loader) addStage(d draft, name string) {
	first := l.stages[d.Label()]
	switch {
	case first == nil:
		l.stages[d.Label()] = d.Table
		l.addTable(d)
	case joinable(first, d.Table):
		join(first, d.Table)
	default:
		d.Name = d.Label() + ":" + name
		l.addTable(d)
	}
}

func joinable(a, b *rule.Table) bool {
	// scope is the table without what join combines.
	scope := func(t, other rule.Table) rule.Table {
		t.Sample, t.Significance, t.Contract = cmp.Or(t.Sample, other.Sample), cmp.Or(t.Significance, other.Significance), cmp.Or(t.Contract, other.Contract)
		t.Rules, t.Nodes, t.Outputs, t.References, t.OnFail, t.Retries, t.Timeout, t.SchemaRef, t.File = nil, nil, nil, nil, "", nil, 0, "", ""
		return t
	}
	sharesID := func(r *rule.Rule) bool {
		return slices.ContainsFunc(a.Rules, func(other *rule.Rule) bool { return other.ID == r.ID })
	}
	return (a.OnFail == result.OnFailSkip) == (b.OnFail == result.OnFailSkip) &&
		!slices.ContainsFunc(b.Rules, sharesID) && reflect.DeepEqual(scope(*a, *b), scope(*b, *a))
}

func join(t, stage *rule.Table) {
	t.Rules, t.Nodes, t.Outputs = append(t.Rules, stage.Rules...), union(t.Nodes, stage.Nodes), union(t.Outputs, stage.Outputs)
	t.References = union(t.References, stage.References)
	t.Sample, t.Significance = cmp.Or(t.Sample, stage.Sample), cmp.Or(t.Significance, stage.Significance)
	t.Contract, t.SchemaRef = cmp.Or(t.Contract, stage.Contract), cmp.Or(t.SchemaRef, stage.SchemaRef)
	if t.Timeout == 0 || stage.Timeout == 0 {
		t.Timeout = max(t.Timeout, stage.Timeout, partition.Duration(rule.DefaultTimeout))
	} else {
		t.Timeout += stage.Timeout
	}
	if t.Retries == nil || stage.Retries != nil && *stage.Retries > *t.Retries {
		t.Retries = stage.Retries
	}
	if stage.OnFail == result.OnFailQuarantine {
		t.OnFail = stage.OnFail
	}
}

func union(a, b []string) []string {
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(a, s)
		}
	}
	return a
}
