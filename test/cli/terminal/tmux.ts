import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { formatShellCommand } from "../../../cli/io/escape.ts";
import { eventually, type Home, isAlive, killAndWait } from "../../support/chi.ts";
import { test as base } from "../../support/fixtures.ts";

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;

/** The built chi in a tmux server of its own, under a shell that then reports its exit code and the tty's modes. */
export class Pane {
  constructor(
    private readonly home: Home,
    private readonly name: string,
    args: string[],
    { env = {}, columns = 100, rows = 40 } = {},
  ) {
    const variables = Object.entries(env).map(([key, value]) => `${key}=${value}`);
    const chi = formatShellCommand(["env", ...variables, process.execPath, home.bin, ...args]);
    const run = formatShellCommand(["sh", "-c", `echo $$ > ../${name}.pid; exec ${chi}`]);
    const script = `trap : INT; before=$(stty -g); ${run}; code=$?; [ "$before" = "$(stty -g)" ] && echo "exit $code, tty restored"; exec cat`;
    this.tmux(
      "-f",
      "/dev/null",
      "new-session",
      "-d",
      "-x",
      `${columns}`,
      "-y",
      `${rows}`,
      "sh",
      "-c",
      script,
    );
  }

  tmux(...args: string[]): string {
    const { root, dir, env } = this.home;
    return execFileSync("tmux", ["-u", "-S", join(root, `${this.name}.sock`), ...args], {
      cwd: dir,
      env,
      encoding: "utf8",
    });
  }

  get pid(): number {
    return Number(this.home.read(`../${this.name}.pid`));
  }

  /** The screen and its scrollback, perhaps halfway through a redraw; with `-e`, their colours too. */
  text(...flags: string[]): string {
    return this.tmux("capture-pane", "-p", "-S", "-", ...flags);
  }

  async until(check: (text: string) => unknown): Promise<string> {
    let text = "";
    const passes = () => {
      text = this.text();
      return check(text);
    };
    await eventually(passes).catch(() => {
      throw new Error(`The screen never came to what was expected:\n${text}`);
    });
    return text;
  }

  sees = (wanted: string | RegExp) =>
    this.until((text) => (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text)));
  loses = (gone: string) => this.until((text) => !text.includes(gone));
  press = (...keys: string[]) => this.tmux("send-keys", ...keys);
  type = (text: string) => this.tmux("send-keys", "-l", "--", text);

  say(text: string): void {
    this.type(`${text}\r`);
  }

  paste(text: string): void {
    this.tmux("set-buffer", "--", text, ";", "paste-buffer", "-p");
  }

  /** Pastes as a terminal without bracketed paste does: each line break is an Enter. */
  pasteUnmarked(text: string): void {
    const flags = text.includes("\r") ? ["-r"] : [];
    this.tmux("set-buffer", "--", text, ";", "paste-buffer", ...flags);
  }

  async close(): Promise<void> {
    const { pid } = this;
    this.tmux("kill-server");
    await eventually(() => !isAlive(pid), "chi to end with its terminal", 20_000).finally(() =>
      killAndWait(pid),
    );
  }
}

/** A TCP proxy to a port of this machine, whose network can drop, and which can hold some answers back. */
async function startProxy(port: number) {
  const sockets = new Set<Socket>();
  let up = true;
  let holding: { request: RegExp; sockets: Socket[] } | undefined;
  const server = createServer((near) => {
    if (!up) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from) && to.destroy());
      from.pipe(to);
    }
    near.on("data", (bytes) => {
      if (!holding?.request.test(bytes.toString())) return;
      near.cork();
      holding.sockets.push(near);
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const drop = () => {
    up = false;
    for (const socket of sockets) socket.destroy();
  };
  // Connections made during the outage may still wait to be accepted. This one comes after them.
  const mend = () => {
    const last = connect(server.address().port, "127.0.0.1").resume();
    last
      .on("error", () => last.destroy())
      .on("close", () => {
        up = true;
      });
  };
  /** The server acts on such requests, and its answers wait until the returned function is called. */
  const hold = (request: RegExp) => {
    const held = { request, sockets: [] };
    holding = held;
    return () => {
      holding = undefined;
      for (const socket of held.sockets) socket.uncork();
    };
  };
  return { url: `http://127.0.0.1:${server.address().port}`, drop, mend, hold, server };
}

export const test = base.extend<{
  terminal: (args?: string[], options?: ConstructorParameters<typeof Pane>[3]) => Pane;
  proxy: Awaited<ReturnType<typeof startProxy>>;
}>({
  async terminal({ home, skip }, use) {
    skip(!hasTmux, "tmux is not installed");
    const panes: Pane[] = [];
    await use((args = [], options = {}) => {
      panes.push(new Pane(home, `pane${panes.length}`, args, options));
      return panes.at(-1);
    });
    await Promise.all(panes.map((pane) => pane.close()));
  },
  async proxy({ server }, use) {
    const proxy = await startProxy(server.port);
    await use(proxy);
    proxy.drop();
    proxy.server.close();
  },
});
