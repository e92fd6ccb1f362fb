# Programs that tests drive, from Debian and conda-forge. Without one, `npm test` skips its tests and says so.
export CHI_TOOLS=${CHI_TOOLS:-$HOME/.cache/chi-tools}

missing=()
for pair in chromium:chromium tmux:tmux nginx:nginx-light zsh:zsh fish:fish curl:curl jq:jq openssl:openssl; do
  command -v "${pair%%:*}" >/dev/null || missing+=("${pair##*:}")
done
if ((${#missing[@]})); then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
fi

export CHI_TEST_LLAMA_SERVER=$CHI_TOOLS/llama/bin/llama-server
[[ -x $CHI_TEST_LLAMA_SERVER ]] || micromamba create -y -q -p "$CHI_TOOLS/llama" -c conda-forge 'llama.cpp=*=cpu*'
