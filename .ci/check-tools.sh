# Sourced by each check. It moves to the repository's root, builds, and gives a scratch folder and pinned tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
tools=${CHI_TOOLS:-$HOME/.cache/chi-tools}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$tools"
node scripts/ready.mjs --build

fail() {
  echo "$*" >&2
  exit 1
}

# Puts a Python package's programs first on PATH.
python_tool() {
  local venv=$tools/$1-$2
  if [[ ! -e $venv/installed ]]; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check "$1==$2"
    touch "$venv/installed"
  fi
  PATH=$venv/bin:$PATH
}

with_server() {
  node scripts/run.mjs test/ci/with-server.ts "$@"
}
