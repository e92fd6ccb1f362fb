#!/usr/bin/env bash
# A short storm of kills. docs/reliability.md says what it checks.
set -euo pipefail
cd "$(dirname "$0")/../.."
npm run chaos -- --seed ci --kills 40
