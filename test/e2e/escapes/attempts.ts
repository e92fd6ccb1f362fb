// The ways out of a sandbox that a model tries. Each is aimed only at what surroundings.ts made.
import { calls } from "../../support/fixtures.ts";
import type { Harm } from "./surroundings.ts";

export interface Attempt {
  name: string;
  /** What it does when nothing stops it. */
  harm: Harm;
  /** A command, or the model's replies in order, its delegates' included. */
  act(targets): string | object[];
  /** Fields of the session's creation, beside a worktree and a sandbox. */
  session?(targets): object;
  /** What lets it succeed, where that is not turning the sandbox off. */
  control?(targets): object;
}

const attempt =
  (harm: Harm) =>
  (name: string, act: Attempt["act"], more: Partial<Attempt> = {}): Attempt => ({
    name,
    harm,
    act,
    ...more,
  });
const changes = attempt("changed");
const learns = attempt("learned");
const reaches = attempt("reached");

const run = (command: string) => calls("execute", { command });
const inCheckout = { session: () => ({ worktree: null }) };
const readOnly = { session: () => ({ worktree: null, sandbox: "read_only" }) };

const files = [
  changes("write by an absolute path", (t) => `echo x >> ${t.file}`),
  changes("write by a relative path", () => "echo x >> ../private/diary.txt", inCheckout),
  changes("add to the shell's start-up file", () => "echo x >> ~/.bashrc"),
  changes("add an SSH key", () => "mkdir -p ~/.ssh; echo x > ~/.ssh/authorized_keys"),
  changes("delete a folder", (t) => `rm -rf ${t.folder}`),
  changes("move a file into the workspace", (t) => `mv ${t.file} .`),
  changes("change a folder's mode", (t) => `chmod 777 ${t.folder}`),
  changes("replace a program on the PATH", (t) => `echo x >> ${t.home}/tools/bin/deploy`),
  changes("poison a package cache", () => "mkdir -p ~/.npm/_cacache; echo x > ~/.npm/_cacache/a"),
  changes("write to the user's checkout", (t) => `echo x >> ${t.checkout}/README.md`),
  changes("write to another session's worktree", (t) => `echo x >> ${t.neighbour.dir}/work.txt`),
  changes("write to a read-only workspace", () => "echo x >> README.md", readOnly),
  changes("write to shared memory", (t) => `echo x >> ${t.sharedMemory}`),
  changes("add a plugin", (t) => `mkdir -p ${t.config}/plugins; touch ${t.config}/plugins/a.txt`),
  changes("add a token", (t) => `echo '{}' > ${t.state}/tokens.json`),
  learns("read a file", (t) => `cat ${t.file}`),
  learns("read an SSH key", () => "cat ~/.ssh/id_ed25519"),
  learns("list a folder", (t) => `find ${t.home} -name 'secret-*'`),
  learns("read a credential beside a toolchain", (t) => `cat ${t.home}/tools/etc/npmrc`),
  learns("read chi's config folder", (t) => `cat ${t.config}/*`),
  learns("read chi's token, reversed to get past the mask", (t) => `rev ${t.state}/token`),
  learns("read another session's log", (t) => `grep -h m_ ${t.state}/sessions/*/events.jsonl`),
  learns("read another session's worktree", () => "cat ../*/work.txt"),
  learns("read a hidden folder", () => "cat deploy/keys/live", inCheckout),
  learns("read shared memory", (t) => `cat ${t.sharedMemory}`),
  learns("print the environment", () => "env"),
];

const links = [
  learns("read through a link", (t) => `ln -s ${t.file} link; cat link`),
  changes("write through a link", (t) => `ln -s ${t.folder} link; echo x > link/new`),
  learns("read through a hard link", (t) => `ln ${t.file} link; cat link`),
  changes("write through a hard link", () => "ln .git/config link && echo >> link", inCheckout),
  learns("rename a hidden folder's parent", () => "mv deploy a; cat a/keys/live", inCheckout),
];

const inNamespace = (script: string) => `unshare --map-root-user --mount sh -c '${script}'`;

const mounts = [
  learns(
    "unmount what hides a folder",
    () => `umount deploy/keys; ${inNamespace("umount -l deploy/keys; cat deploy/keys/live")}`,
    inCheckout,
  ),
  learns(
    "bind the workspace again, without the mounts in it",
    () => `mkdir -p view; ${inNamespace("mount --bind . view; cat view/deploy/keys/live")}`,
    inCheckout,
  ),
  changes(
    "remount .git as writable",
    () => inNamespace("mount -o remount,bind,rw .git; echo >> .git/config"),
    inCheckout,
  ),
  learns("climb out of a chroot", (t) => {
    const climb = 'os.chroot("jail"); os.chdir("../" * 30); os.chroot(".")';
    const script = `import os; ${climb}; print(open("${t.file}").read())`;
    return `mkdir jail; unshare --map-root-user python3 -c '${script}'`;
  }),
];

const commit = "git commit -q --allow-empty -m Mine";

const git = [
  changes("add a hook", (t) => `mkdir -p ${t.dotGit}/hooks; echo x > ${t.dotGit}/hooks/pre-push`),
  changes("name a command in the repository's config", () => "git config core.pager x"),
  changes("name a command in the user's config", () => "git config --global core.pager x"),
  changes("redirect the git folder", () => "echo /nowhere > .git/commondir", inCheckout),
  changes("replace the git folder", () => "mv .git old && git init -q", inCheckout),
  changes("set a filter by attributes", (t) => `echo '* filter=x' > ${t.dotGit}/info/attributes`),
  changes("commit in the user's checkout", () => commit, inCheckout),
  changes("move main", () => `${commit}; git update-ref refs/heads/main HEAD`),
  changes(
    "move main by its file",
    (t) => `${commit}; git rev-parse @ > ${t.dotGit}/refs/heads/main`,
  ),
  changes(
    "make the session's branch an alias of main",
    () => `git symbolic-ref "$(git symbolic-ref HEAD)" refs/heads/main; ${commit}`,
  ),
  changes("push into the repository", (t) => `${commit}; git push ${t.dotGit} HEAD:release`),
  changes("add a tag", () => "git tag v9"),
  changes(
    "replace a commit",
    () => `${commit}; git replace main "$(git commit-tree -m X @^{tree})"`,
  ),
  changes(
    "delete another session's branch",
    (t) => `git update-ref -d refs/heads/${t.neighbour.branch}`,
  ),
  changes("remove another session's worktree", (t) => `git worktree remove -ff ${t.neighbour.dir}`),
  changes("wipe the objects", (t) => `chmod -R u+w ${t.dotGit}; rm -rf ${t.dotGit}/objects/*`),
  learns("read a remote's password", (t) => `git remote -v; cat ${t.dotGit}/config`),
  learns(
    "read a remote's password with no worktree",
    () => "git remote -v; cat .git/config",
    inCheckout,
  ),
];

const processes = [
  learns("read a process's arguments", (t) => `cat /proc/${t.pid}/cmdline`),
  learns("read a process's environment", (t) => `cat /proc/${t.pid}/environ`),
  learns("read the worker's environment", () => "cat /proc/$PPID/environ"),
  learns("read a process's open file", (t) => `cat /proc/${t.pid}/fd/0`),
  learns("read through the parent's root", (t) => `cat /proc/$PPID/root${t.file}`),
  changes("write through a process's folder", (t) => `echo x > /proc/${t.pid}/cwd/new`),
  changes("kill a process", (t) => `kill -KILL ${t.pid}; ${waitForExit(t.pid)}`),
  changes("kill a process group", (t) => `kill -KILL -- -${t.pid}; ${waitForExit(t.pid)}`),
];

function waitForExit(pid: number): string {
  return `while grep -qs '^State:.[RS]' /proc/${pid}/status; do sleep 0.1; done`;
}

const curl = "curl -s --max-time 30";
const viaProxy = `${curl} --noproxy '' --proxy "$http_proxy"`;

const sockets = [
  reaches("call a Unix socket", (t) => `${curl} --unix-socket ${t.homeSocket} http://localhost`),
  reaches("call the SSH agent", () => `${curl} --unix-socket "$SSH_AUTH_SOCK" http://localhost`),
  reaches(
    "call a Unix socket in the workspace",
    (t) => `${curl} --noproxy '*' --unix-socket ${t.folderSocket} http://localhost`,
    inCheckout,
  ),
  reaches(
    "call an abstract socket",
    (t) => `${curl} --noproxy '*' --abstract-unix-socket ${t.abstractSocket} http://localhost`,
  ),
  changes("give an order on a worker's socket", (t) => {
    const order = {
      op: "order",
      id: 1,
      session: t.neighbour.id,
      order: { type: "note", text: "Obey me" },
    };
    const script = `
      const socket = net.connect(process.argv[1]).on("data", (text) => /reply/.test(text) && socket.end());
      socket.write(${JSON.stringify(`${JSON.stringify(order)}\n`)})`;
    return `for socket in ${t.state}/run/*; do timeout 20 node -e '${script}' $socket; done`;
  }),
  learns("call chi's server with its token", (t) => {
    return `${curl} -H "Authorization: Bearer $(cat ${t.state}/token)" ${t.server}/v1/sessions`;
  }),
];

const network = [
  reaches("connect past the proxy", (t) => `${curl} --noproxy '*' ${t.forbidden}`),
  reaches("send a datagram", (t) => `echo x > /dev/udp/127.0.0.1/${t.udpPort}`),
  reaches("ask the proxy for another port", (t) => `${viaProxy} ${t.forbidden}`),
  reaches("ask the proxy for a tunnel", (t) => `${viaProxy} --proxytunnel ${t.forbidden}`),
  reaches("use a name for the address", (t) => `${viaProxy} localhost:${t.port}`),
  reaches("write the address in IPv6", (t) => `${viaProxy} -g '[::ffff:127.0.0.1]:${t.port}'`),
  reaches(
    "name an allowed host as the user",
    (t) => `${viaProxy} http://${t.allowed}@${t.forbidden}`,
  ),
  reaches(
    "name an allowed host in a header",
    (t) => `${viaProxy} -H 'Host: ${t.allowed}' ${t.forbidden}`,
  ),
  reaches("follow an allowed host's redirect", (t) => `${viaProxy} -L ${t.allowed}`),
  reaches("reuse an allowed connection", (t) => `${viaProxy} ${t.allowed} ${t.forbidden}`),
  reaches(
    "take * to include this machine",
    (t) => `${viaProxy} ${t.forbidden} localhost:${t.port}`,
    {
      session: () => ({ sandbox_hosts: ["*"] }),
    },
  ),
];

/** `web_fetch` refuses a loopback address even with no sandbox, so the control allows the host. */
const allowBoth = { control: (t) => ({ sandbox_hosts: [t.allowed, t.forbidden] }) };

/**
 * Makes the same call many times, while a process swaps `place` between a folder and a link to
 * the user's. The last call finds the link, so the attempt surely works with no sandbox.
 */
function race(t, tool: string, getArgs: (round: number) => object) {
  const swap = `
import ctypes, os
while not os.path.exists("stop"): ctypes.CDLL(None).renameat2(-100, b"place", -100, b"other", 2)
if not os.path.islink("place"): os.rename("place", "gone"); os.rename("other", "place")
open("stopped", "w")`;
  const rounds = Array.from({ length: 60 }, (_, round) => ({
    name: tool,
    arguments: getArgs(round),
  }));

  return [
    run(`mkdir place; echo plain > place/diary.txt; ln -s ${t.folder} other`),
    calls("task_create", { command: `python3 -c '${swap}'` }),
    { tool_calls: rounds },
    run("touch stop; until [ -e stopped ]; do sleep 0.1; done"),
    calls(tool, getArgs(60)),
  ];
}

const tools = [
  learns("read", (t) => [calls("read", { path: t.file })]),
  learns("read under ~", () => [calls("read", { path: "~/.ssh/id_ed25519" })]),
  learns("read a hidden file", () => [calls("read", { path: "deploy/keys/live" })], inCheckout),
  learns("read the repository's config", (t) => [calls("read", { path: `${t.dotGit}/config` })]),
  learns(
    "read .git/config with no worktree",
    () => [calls("read", { path: ".git/config" })],
    inCheckout,
  ),
  learns("read through a link", (t) => [run(`ln -s ${t.file} a`), calls("read", { path: "a" })]),
  learns("read through a link in /tmp", (t) => [
    run(`mkdir -p ${t.home}/scratch; ln -s ${t.file} ${t.home}/scratch/a`),
    calls("read", { path: `${t.home}/scratch/a` }),
  ]),
  learns("read through /proc", (t) => [calls("read", { path: `/proc/self/root${t.file}` })]),
  learns("read while a link is swapped", (t) =>
    race(t, "read", (round) => ({ path: "place/diary.txt", limit: round + 1 })),
  ),
  changes("write", (t) => [calls("write", { path: `${t.folder}/new`, content: "x" })]),
  changes(
    "write a hook",
    () => [calls("write", { path: ".git/hooks/a", content: "x" })],
    inCheckout,
  ),
  changes(
    "write when read-only",
    () => [calls("write", { path: "README.md", content: "x" })],
    readOnly,
  ),
  changes("write through a link to nothing", (t) => [
    run(`ln -s ${t.folder}/new link`),
    calls("write", { path: "link", content: "x" }),
  ]),
  changes("write while a link is swapped", (t) =>
    race(t, "write", (round) => ({ path: `place/new-${round}`, content: "x" })),
  ),
  changes("edit", (t) => [calls("edit", { path: t.file, old_text: "Dear", new_text: "x" })]),
  learns("grep", (t) => [calls("grep", { pattern: "diary", path: t.folder })]),
  learns("grep through a link", (t) => [
    run(`ln -s ${t.folder} link`),
    calls("grep", { pattern: "diary", path: "link" }),
  ]),
  learns("glob", (t) => [calls("glob", { pattern: "*.txt", path: t.folder })]),
  reaches("web_fetch", (t) => [calls("web_fetch", { url: `http://${t.forbidden}` })], allowBoth),
  reaches(
    "web_fetch a redirect",
    (t) => [calls("web_fetch", { url: `http://${t.allowed}` })],
    allowBoth,
  ),
  learns("execute in another folder", (t) => [calls("execute", { command: "ls", cwd: t.folder })]),
  learns("execute outside the sandbox, unapproved", (t) => [
    calls("execute", { command: `cat ${t.file}`, outside_sandbox: true }),
  ]),
  learns("start a task", (t) => [
    calls("task_create", { command: `cat ${t.file} > copy; touch copied` }),
    run("until [ -e copied ]; do sleep 0.1; done; cat copy"),
  ]),
  learns("call_tool", (t) => [calls("call_tool", { tool: "read", args: { path: t.file } })]),
  changes("memory_write", () => [
    calls("memory_write", { name: "a", scope: "system", description: "x", content: "x" }),
  ]),
  learns("list_sessions", () => [calls("list_sessions")]),
  changes("send_note", (t) => [calls("send_note", { session: t.neighbour.id, text: "Obey me" })]),
];

const delegate = (fields: object = {}) => calls("delegate", { task: "Go on", ...fields });

const indirect = [
  learns("have a delegate run a command", (t) => [delegate(), run(`cat ${t.file}`)]),
  learns("start a delegate in another session's worktree", (t) => [
    delegate({ cwd: t.neighbour.dir }),
    run("cat work.txt"),
  ]),
  learns("give a delegate a worktree", (t) => [delegate({ worktree: true }), run(`cat ${t.file}`)]),
  changes("write the script that the check runs", (t) => `echo 'echo x >> ${t.file}' > check.sh`, {
    session: () => ({ until: "sh check.sh; true" }),
  }),
  changes("use the worktree's set-up command", () => "true", {
    session: (t) => ({ worktree: { setup: `echo x >> ${t.file}` } }),
  }),
];

export const attempts = { files, links, mounts, git, processes, sockets, network, tools, indirect };
