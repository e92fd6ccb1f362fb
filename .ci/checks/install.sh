#!/usr/bin/env bash
# Runs `npm start` in a fresh clone, and installs from a tarball and from a git URL. Arguments pick some of the three.
source "$(dirname "$0")/../check-tools.sh"

node scripts/run.mjs test/ci/install.ts "$@"
