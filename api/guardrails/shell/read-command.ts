import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Act } from "../act.ts";
import type { Scene } from "../scene.ts";

export interface Reading {
  acts: Act[];
  /** The command without the bodies of its heredocs. */
  code: string;
}

export function unreadable(command: string, why: string): Reading {
  return { acts: [{ text: command, touches: [], readOnly: false, unclear: why }], code: command };
}

export function readCommand(source: string, scene: Scene): Reading {
  const script = parse(source);
  if (script.errors?.length) return unreadable(source, "it does not parse");
  const acts: Act[] = [];
  const dirs = [scene.disk.real(scene.call.effects.cwd ?? scene.call.dir)];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command" && node.name) {
      const program = node.name.value;
      const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
      const git =
        program === "git" ? { subcommand: args[0] ?? "", args: args.slice(1), settings: [], dirs } : undefined;
      const command = { program, args, dirs, git, changedEnv: [], piped: false, runsOutputOf: [] };
      acts.push({ text: [program, ...args].join(" "), touches: [], readOnly: false, command });
    }
    forEachChild(node, visit);
  };
  visit(script);
  return { acts, code: source };
}
