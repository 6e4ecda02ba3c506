rules: rules/
