import { type Act, UNKNOWN } from "../act.ts";
import type { Scene } from "../scene.ts";
import { MAX_CHARS, ScriptWalk, TooComplex, unclearAct } from "./script-walk.ts";
import { type ShellState, withVars } from "./state.ts";
import { SPLIT } from "./words.ts";

export interface Reading {
  acts: Act[];
  /** The command without the bodies of its heredocs. */
  code: string;
}

export function unreadable(command: string, why: string): Reading {
  return { acts: [unclearAct(command, why)], code: command };
}

function startingState({ call }: Scene): ShellState {
  const state = { dirs: [call.effects.cwd ?? call.dir], stack: [], vars: new Map(), exported: [] };
  const { env } = call.arguments;
  const given = typeof env === "object" && env ? Object.entries(env) : [];
  return withVars(
    state,
    given.map(([name, text]) => [name, { text: String(text), from: [] }]),
    { exported: true },
  );
}

/** Every simple command that a shell command would run, found without running any. */
export function readCommand(source: string, scene: Scene): Reading {
  if (source.length > MAX_CHARS) return unreadable(source, "it is too long");
  const walk = new ScriptWalk(scene);
  if (source.includes(UNKNOWN) || source.includes(SPLIT))
    walk.acts.push(unclearAct(source, "it holds control characters"));
  try {
    walk.script(source, startingState(scene));
    walk.finish();
  } catch (error) {
    // A RangeError is a stack or a string that the command made too large.
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    walk.acts.push(
      unclearAct(source, error instanceof TooComplex ? error.message : "it is too large"),
    );
  }
  return {
    acts: walk.acts,
    code: [...walk.heredocs].reduce((code, body) => code.replace(body, ""), source),
  };
}
