package: chi
output: chi/client.go
generate: { models: true, client: true }
compatibility: { always-prefix-enum-values: true }
output-options: { name-normalizer: ToCamelCaseWithInitialisms }
