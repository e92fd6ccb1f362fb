#!/usr/bin/env bash
# Generates Python, Go and Java clients from openapi.yaml as it is, and runs the examples against a server.
source "$(dirname "$0")/../check-tools.sh"

python_tool openapi-python-client 0.29.1
java_generator=7.16.0
jar=$tools/openapi-generator-cli-$java_generator.jar
[[ -e $jar ]] || (cd "$scratch" && mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
  -Dartifact=org.openapitools:openapi-generator-cli:$java_generator -DoutputDirectory="$tools")

mkdir "$scratch/docs"
cp openapi.yaml "$scratch"
cp -R docs/examples "$scratch/docs"
examples=$scratch/docs/examples
operations=$(node -p 'Object.values(require("./dist/docs/openapi.json").paths).flatMap(Object.keys).length')

# Counts the operations in a client, from its lines on stdin.
has_every_operation() {
  local found
  found=$(wc -l)
  ((found == operations)) || fail "The $1 client has $found operations of $operations."
}

# Runs an example, and compares what it prints.
tour() {
  with_server bash -c 'cd "$1" && "${@:2}" "$CHI_DIR" ../shot.png' - "$@" | tee "$scratch/tour"
  local pattern='^uploaded: shot.png, 32x24
busy: question_pending
question: Tabs or spaces\?
answered: .*Spaces.*
restarted: on [0-9].*
worktree: on chi/.*
tool call: get_weather Oslo
answered: .*
downloaded: Rain in Oslo
diff --git a/Oslo.txt .*\+Rain in Oslo'
  [[ $(<"$scratch/tour") =~ $pattern ]] || fail "The example in $1 printed something else."
}

echo "-- Python"
(cd "$examples/python" && openapi-python-client generate --path ../../../openapi.yaml --fail-on-warning)
package=$examples/python/chi-client
find "$package/chi_client/api" -name '*.py' ! -name __init__.py | has_every_operation Python
if ls "$package/chi_client/models" | grep -E '_type_[0-9]|_response_[0-9]|_item\.py|_body\.py'; then
  fail "Those Python models have made-up names. Give their schemas an id."
fi
export PYTHONPATH=$package
tour "$examples/python" python tour.py
sed -n '/^```python/,/^```$/{/```/!p}' docs/other-languages.md >"$scratch/first.py"
[[ $(with_server bash -c 'cd "$CHI_DIR" && python "$1"' - "$scratch/first.py") == answered* ]] ||
  fail "The program in docs/other-languages.md got no answer."

echo "-- Go"
(cd "$examples/go" && go generate && go vet ./... && go build -o tour .)
grep -E '^func Parse\w+Response\(' "$examples/go/chi/client.go" | has_every_operation Go
# A field that is not set must be left out: null can mean something, as it does for `worktree`.
if sed -n '/^type CreateSessionRequest struct/,/^}/p' "$examples/go/chi/client.go" | grep 'json:"[a-z_]*"'; then
  fail "The Go client sends those fields even when they are not set. Give their schemas x-omitempty."
fi
tour "$examples/go" ./tour

echo "-- Java"
java -jar "$jar" generate -i openapi.yaml -g java --library native -o "$scratch/java" \
  --global-property apiTests=false,modelTests=false,apiDocs=false,modelDocs=false >"$scratch/java.log" 2>&1 ||
  fail "$(tail -n 40 "$scratch/java.log")"
grep -rhoE 'public ApiResponse<.*> \w+WithHttpInfo' "$scratch/java/src/main" | sort -u | has_every_operation Java
(cd "$scratch/java" && mvn -q -B compile)
echo "All $operations operations are in each client."
