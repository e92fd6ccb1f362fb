#!/usr/bin/env bash
# Runs `npm start` in a fresh clone, and installs from a tarball and from a git URL.
# Arguments pick some of the three: start, tarball, git.
source "$(dirname "$0")/../check-tools.sh"

# All three run on the oldest line of Node that package.json claims, in conda-forge's first build of it.
oldest=20.19.3
[[ $(node -p 'require("./package.json").engines.node') == ">=${oldest%.*}" ]] ||
  fail "package.json claims another Node than $oldest."
[[ -x $tools/node-$oldest/bin/node ]] ||
  micromamba create -y -q -p "$tools/node-$oldest" -c conda-forge "nodejs=$oldest"

mkdir "$scratch/bin"
ln -s "$tools/node-$oldest/bin/node" "$scratch/bin"
export PATH=$scratch/bin:$PATH npm_config_engine_strict=true

node --version
node scripts/run.mjs test/ci/install.ts "$@"
