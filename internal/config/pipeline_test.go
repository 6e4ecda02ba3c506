package config

import (
	"strings"
	"testing"

	"dqgate/internal/result"
	"dqgate/internal/rule"
)

const featuresContract = `
columns:
  - {name: id, type: integer, nullable: false, role: object}
  - {name: ts, type: timestamp, role: time}
  - {name: fold, type: string, role: split}
  - {name: site, type: string, role: stratum}
  - {name: power, type: float, unit: W}
keys: [[id, ts]]
`

const pipeline = `layers:
  - name: prepare
    stages:
      - {name: fill, type: transform.impute, anything: 1}
  - name: validate
    stages:
      - {name: shape, type: validate.schema, inputs: [features], schema_ref: features@v1.0, timeout_s: 60}
      - name: scan
        type: validate.dq
        inputs: [features, other]
        outputs: [clean]
        schema_ref: features@v1.0
        dq:
          sample: {rows: 1000, strategy: stratified}
          significance: {alpha: 0.01}
          gates:
            - {id: G1, kind: not_null, cols: [id, ts], level: block}
            - {id: G2, kind: range, col: power, rule: "[0,2]", unit: kW, level: block}
            - {id: G3, kind: enum, col: site, values: [a, b], unknown: map-to-other, level: warn}
            - {id: G4, kind: drift, col: "pow*", metric: "psi<=0.2", level: block}
            - {id: G5, kind: leakage, policy: [per-object], level: block}
        on_fail: quarantine
        retries: {max: 4, backoff: expo}
        timeout_s: 1800
      - {name: audit, type: validate.leakage, inputs: features, schema_ref: features@v1.0, on_fail: skip}
export_manifest: {references: [Spec v1]}
`

func loadPipeline(t *testing.T, old, replacement string) (*Project, error) {
	t.Helper()
	enter(t, files{FileName: oneSource, "features@v1.0.yml": featuresContract, "p.yml": strings.Replace(pipeline, old, replacement, 1)})
	return Load(Options{Files: []string{"p.yml"}})
}

func TestPipelineBecomesTables(t *testing.T) {
	p, err := loadPipeline(t, "", "")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, labels(p), "features( schema=strong G1=strong G2=strong G3=weak G4=strong G5=strong ) features:audit( leakage=strong )")
	equal(t, len(p.Warnings), 0)
	equal(t, len(p.Skipped) == 1 && p.Skipped[0].Name == "fill", true)
	table := p.Tables[0]
	equal(t, strings.Join(table.Nodes, " ")+" "+table.Outputs[0]+" "+table.References[0], "shape scan clean Spec v1")
	equal(t, table.OnFail, result.OnFailQuarantine)
	equal(t, table.Timeout.String(), "31m")
	equal(t, *table.Retries == 4 && table.Sample.Rows == 1000 && table.Alpha() == 0.01, true)
	equal(t, table.Rules[3].Kind.(*rule.Enum).Unknown, "other")
	equal(t, strings.Join(p.Tables[1].Rules[0].Kind.(*rule.Leakage).Policy, " "), "per-object per-timewindow")
}

func TestPipelineLint(t *testing.T) {
	for _, c := range [][3]string{
		{"        schema_ref: features@v1.0\n", "", "8:9: DQ.SCHEMA_REF_REQUIRED"},
		{"rows: 1000", "rows: 0", "DQ.SAMPLE_DEFINED"},
		{"rows: 1000, ", "", "DQ.SAMPLE_DEFINED"},
		{"stratified", "lucky", "DQ.SAMPLE_DEFINED"},
		{"level: block", "level: error", "17:63: DQ.LEVEL_ALLOWED"},
		{"unit: kW", "unit: hp", "DQ.RANGE_UNIT_SI"},
		{"unit: kW, ", "", "DQ.RANGE_UNIT_SI"},
		{"unit: kW", "unit: ms", "cannot be converted"},
		{"psi<=0.2", "psi>0.2", "DQ.DRIFT_THRESHOLDS"},
		{"[per-object]", "[per-objet]", "DQ.LEAKAGE_POLICY"},
		{"policy: [per-object], ", "", "DQ.LEAKAGE_POLICY"},
		{"alpha: 0.01", "alpha: 5", "15:33: alpha"},
		{"validate.schema", "vaildate.schema", "did you mean validate.schema?"},
		{"inputs: [features], ", "", "inputs is missing"},
	} {
		_, err := loadPipeline(t, c[0], c[1])
		wantProblems(t, err, c[2])
	}
	for _, c := range [][3]string{
		{"psi<=0.2", "psi<=0.9", "DQ.DRIFT_THRESHOLDS"},
		{`metric: "psi<=0.2", `, "", "DQ.DRIFT_THRESHOLDS"},
		{"sample: {rows: 1000, strategy: stratified}", "", "DQ.SAMPLE_DEFINED"},
	} {
		p, err := loadPipeline(t, c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		wantProblems(t, p.Warnings, c[2])
	}
}
