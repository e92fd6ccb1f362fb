#!/usr/bin/env bash
# Runs the official MCP conformance suite's client scenarios for tools and sign-in against chi.
# docs/mcp.md lists the scenarios that are left out. Arguments, such as --scenario=NAME, pick others.
source "$(dirname "$0")/../check-tools.sh"

suite=$tools/mcp-conformance-0.1.16
if [[ ! -e $suite/installed ]]; then
  [[ -x $tools/node-22/bin/node ]] ||
    micromamba create -y -q -p "$tools/node-22" -c conda-forge nodejs=22
  npm install --prefix "$suite" --ignore-scripts --no-audit --no-fund --loglevel error \
    @modelcontextprotocol/conformance@0.1.16
  touch "$suite/installed"
fi

(($#)) || set -- --scenario={initialize,tools_call} --suite={auth,backcompat,draft}

# The suite's servers listen on every interface, so they get a network that has only loopback.
bwrap --dev-bind / / --unshare-net --die-with-parent \
  node scripts/run.mjs test/ci/mcp-conformance.ts "$tools/node-22/bin/node" \
  "$suite/node_modules/@modelcontextprotocol/conformance/dist/index.js" "$@"
