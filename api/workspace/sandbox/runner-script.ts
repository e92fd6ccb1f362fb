// The two small programs that chi runs inside a sandbox.

/** Where a sandbox sees chi's own files. All of them are read-only. */
export const INSIDE = {
  /** A copy of bash that may be run but not read, so the kernel lets nothing trace or inspect it. */
  runner: "/.chi/runner",
  /** The scripts below, the output pipes, and commands that are too long for an argument. */
  control: "/.chi/control",
  ripgrep: "/.chi/rg",
};

/**
 * Listens on the sandbox's own loopback, hands each listening socket to the worker over a Unix
 * socket, and exits. So the worker accepts the connections itself, and no relay stays running.
 */
export const LISTEN_SCRIPT = `
const ports = process.argv.slice(2).map(Number);
let left = ports.length;
for (const port of ports) {
  const server = require("node:net").createServer();
  server.listen(port, "127.0.0.1", () => {
    process.send(port, server, () => {
      server.close();
      if (--left === 0) process.disconnect();
    });
  });
}
`;

/**
 * The sandbox's first process, which no command can signal. It reads requests from stdin, each a
 * count and that many fields, all ended by NUL:
 *
 *   run ID CWD STDOUT STDERR PROGRAM ARG...   answered by "started ID PID", then "exited ID CODE"
 *   kill SIGNAL TARGET
 *   check ID                                  answered by "checked ID"
 *
 * Answers go to stdout, which no command inherits. At the end of stdin it exits, and the kernel
 * ends everything else in the sandbox.
 */
export const RUNNER_SCRIPT = `
read_request() {
  local LC_ALL=C count field
  request=()
  IFS= read -r -d '' count || return
  while ((count-- > 0)); do
    IFS= read -r -d '' field || return
    request+=("$field")
  done
}

run() {
  local id=$2 cwd=$3
  shift 5
  trap : TERM INT HUP
  (
    echo "started $id $BASHPID"
    exec </dev/null >&4 2>&5 4>&- 5>&-
    cd -- "$cwd" 2>/dev/null || { echo "chi: The sandbox has no folder $cwd." >&2; exit 125; }
    unset OLDPWD
    CHI_COMMAND_ID=$id exec "$setsid" "$@"
  )
  echo "exited $id $?"
}

handle() {
  case $1 in
    run) { run "$@" & } 4>"${INSIDE.control}/$4" 5>"${INSIDE.control}/$5"; disown ;;
    kill) kill -s "$2" -- "$3" ;;
    check) echo "checked $2" ;;
  esac
}

read_request || exit
set -- "\${request[@]}"
setsid=$1
node=$2
shift 2
NODE_OPTIONS= NODE_EXTRA_CA_CERTS= "$node" ${INSIDE.control}/listen.cjs "$@" </dev/null >&2 || exit
unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE

for path in /proc/self/fd/*; do
  fd=\${path##*/}
  ((fd > 2)) && exec {fd}>&-
done
exec 2>/dev/null

# Without job control, commands would start with SIGINT and SIGQUIT ignored.
set -m
echo ready
while read_request; do handle "\${request[@]}"; done
`;
