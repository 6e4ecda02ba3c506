package config

import (
	"os"

	"dqgate/internal/rule"
	"dqgate/internal/yamlfile"
)

// contract returns the contract that a schema_ref names, or nil after reporting why not.
func (l *loader) contract(ref *yamlfile.Node, dir string) *rule.Contract {
	path := anchor(ref.Text, dir)
	for _, candidate := range []string{path + ".yml", path + ".yaml", path} {
		if info, err := os.Stat(candidate); err == nil && !info.IsDir() {
			return l.contractAt(candidate)
		}
	}
	l.report(ref.Problem("there is no contract "+l.display(path)+".yml", "the path starts from the folder of this file"))
	return nil
}

func (l *loader) contractAt(path string) *rule.Contract {
	if contract, known := l.contracts[path]; known {
		return contract
	}
	l.contracts[path] = nil
	documents, ok := l.read(path)
	if len(documents) != 1 {
		if ok {
			l.report(l.fileProblem(path, "a contract is one document, with `columns`", ""))
		}
		return nil
	}
	contract, n := &rule.Contract{}, documents[0]
	if !l.report(yamlfile.DecodeShared(n, "a contract", contract)...) || !ok {
		return nil
	}
	if len(contract.Columns) == 0 {
		l.report(n.Pair("columns").Key.Problem("the contract has no columns", "list them, as in - {name: id, type: integer}"))
		return nil
	}
	l.reportComplaints(contract.Validate(), n)
	l.contracts[path] = contract
	return contract
}
