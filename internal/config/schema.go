package config

import (
	"encoding/json"
	"maps"

	"dqgate/internal/alert"
	"dqgate/internal/rule"
	"dqgate/internal/yamlfile"
)

type schema = yamlfile.Schema

// Schema returns one JSON Schema for the project file, rule files, contracts and pipeline files, which it tells apart
// as the loader does. It is made from the structs that the loader fills.
func Schema() []byte {
	table := yamlfile.SchemaOf(&rule.Table{}, &tableRules{})
	describe(table, "rules", listOf(ruleSchema(false)))

	project := yamlfile.SchemaOf(&projectFile{})
	describe(project, "channels", schema{"additionalProperties": yamlfile.SchemaOf(&alert.Channel{})})
	describe(project, "subscriptions", listOf(yamlfile.SchemaOf(&alert.Subscription{})))

	check := yamlfile.SchemaOf(&stageKeys{}, &rule.Table{})
	describe(property(check, "dq"), "gates", listOf(ruleSchema(true)))
	stage := schema{"$ref": "#/definitions/stage"}
	pipeline := yamlfile.SchemaOf(&pipelineFile{})
	describe(pipeline, "stage", stage)
	describe(property(pipeline, "layers")["anyOf"].([]schema)[1], "stages", listOf(stage))

	data, err := json.MarshalIndent(schema{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "dqgate",
		"definitions": schema{"stage": schema{"if": schema{"properties": schema{"type": schema{"pattern": "^validate"}}}, "then": check}},
		"if":          hasAny("table", "query"), "then": table,
		"else": schema{
			"if": hasAny("layers", "stage"), "then": pipeline,
			"else": schema{"if": hasAny("columns"), "then": yamlfile.SchemaOf(&rule.Contract{}), "else": project},
		},
	}, "", " ")
	if err != nil {
		panic(err) // it holds only maps, lists, strings and booleans
	}
	return append(data, '\n')
}

// ruleSchema offers each kind its own keys.
func ruleSchema(gate bool) schema {
	var kinds []schema
	for _, name := range rule.KindNames() {
		keys := yamlfile.SchemaOf(&rule.Rule{}, rule.NewKind(name))
		if gate {
			keys = yamlfile.SchemaOf(&rule.Rule{}, rule.NewKind(name), &gateKeys{}, &struct {
				Metric string `yaml:"metric" doc:"For drift, a measure and its limit, such as psi<=0.2."`
			}{})
		}
		kinds = append(kinds, schema{"if": schema{"properties": schema{"kind": schema{"const": name}}, "required": []string{"kind"}}, "then": keys})
	}
	return schema{"type": "object", "required": []string{"kind"}, "properties": schema{"kind": schema{"enum": rule.KindNames()}}, "allOf": kinds}
}

func property(object schema, key string) schema { return object["properties"].(schema)[key].(schema) }

// describe fills in a key whose nodes the loader decodes later.
func describe(object schema, key string, with schema) {
	delete(property(object, key), "anyOf")
	maps.Copy(property(object, key), with)
}

func listOf(item schema) schema { return schema{"type": "array", "items": item} }

func hasAny(keys ...string) schema {
	var options []schema
	for _, key := range keys {
		options = append(options, schema{"required": []string{key}})
	}
	return schema{"anyOf": options}
}
