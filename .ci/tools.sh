# Programs that tests drive, from Debian and conda-forge. Without one, `npm test` skips its tests and says so.
export CHI_TOOLS=${CHI_TOOLS:-$HOME/.cache/chi-tools}

missing=()
for pair in bwrap:bubblewrap chromium:chromium firefox-esr:firefox-esr tmux:tmux nginx:nginx-light zsh:zsh fish:fish curl:curl jq:jq openssl:openssl; do
  command -v "${pair%%:*}" >/dev/null || missing+=("${pair##*:}")
done
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
fi

export CHI_TEST_LLAMA_SERVER=$CHI_TOOLS/llama/bin/llama-server
[[ -x $CHI_TEST_LLAMA_SERVER ]] || micromamba create -y -q -p "$CHI_TOOLS/llama" -c conda-forge 'llama.cpp=*=cpu*'

export CHI_TEST_NTFY=$CHI_TOOLS/ntfy/bin/ntfy
[[ -x $CHI_TEST_NTFY ]] || micromamba create -y -q -p "$CHI_TOOLS/ntfy" -c conda-forge ntfy

export CHI_TEST_ACPX=$CHI_TOOLS/acpx/node_modules/acpx/dist/cli.js
[[ -e $CHI_TEST_ACPX ]] || npm install --prefix "$CHI_TOOLS/acpx" --ignore-scripts --no-audit --no-fund --loglevel error acpx@0.19.1

# Release 0.1.0, built from its commit, for the tests that mix it with this build.
release=$CHI_TOOLS/chi-0.1.0
export CHI_TEST_RELEASE=$release/dist/chi.cjs
if [[ ! -e $CHI_TEST_RELEASE ]]; then
  mkdir -p "$release"
  git archive 49a144a | tar -x -C "$release"
  (cd "$release" && npm ci --ignore-scripts --no-audit --no-fund && npm run build)
fi
