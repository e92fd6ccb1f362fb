#!/usr/bin/env bash
# A short storm of faults. docs/reliability.md says what it checks.
set -euo pipefail
cd "$(dirname "$0")/../.."
npm run chaos -- --seed ci --faults 50
