#!/usr/bin/env bash
# Lints openapi.yaml, compares it with the last release's, and has Schemathesis hold a real server to it.
# Arguments go to Schemathesis: `--seed 7 --max-time 600` searches further.
# At a release: cp openapi.yaml .ci/contract/released.yaml
source "$(dirname "$0")/../check-tools.sh"

python_tool schemathesis 4.32.5
redocly=$tools/redocly-2.83.0
[[ -x $redocly/node_modules/.bin/redocly ]] ||
  npm install --prefix "$redocly" --no-audit --no-fund --ignore-scripts @redocly/cli@2.83.0
oasdiff=$tools/oasdiff-1.39.0
[[ -x $oasdiff/oasdiff ]] || GOBIN=$oasdiff go install github.com/oasdiff/oasdiff@v1.39.0

echo "-- Lint"
REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true \
  "$redocly/node_modules/.bin/redocly" lint --config .ci/contract/redocly.yaml --format stylish openapi.yaml

echo "-- Breaking changes"
keeps_release() {
  "$oasdiff/oasdiff" breaking --fail-on WARN .ci/contract/released.yaml "$1"
}
keeps_release openapi.yaml
# The check must be able to fail: a renamed route, a renamed field and a new status each break a client.
for edit in 's|/v1/sessions/{id}/busy|/v1/sessions/{id}/occupied|' 's/known_turn/turn_known/' 's/^\( *- \)no_answer$/&\n\1paused/'; do
  sed "$edit" openapi.yaml >"$scratch/broken.yaml"
  status=0
  keeps_release "$scratch/broken.yaml" >/dev/null || status=$?
  ((status == 1)) || fail "oasdiff ended with $status, not 1, after the edit $edit"
done

echo "-- Schemathesis"
export PYTHONDONTWRITEBYTECODE=1 SCHEMATHESIS_HOOKS=$root/.ci/contract/hooks.py
with_server bash -c 'cd "$1" && schemathesis --no-color --config-file "$2/.ci/contract/schemathesis.toml" \
  run "$2/openapi.yaml" --url "$CHI_URL" --checks all --seed 1 "${@:3}"' - "$scratch" "$root" "$@"
