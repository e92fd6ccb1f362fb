import type { Chi, Context } from "../plugin.ts";

const NUDGE =
  "Pause and check in: say what is done, what is left and whether your approach works. Then go on.";
const RECENT_CALLS = 5;
const NO_TURN = "No turn is running.";

/** Shows a card at intervals in a long turn, from which the user can nudge or stop the model. */
export default function checkIn(chi: Chi): void {
  const every = parseInterval(chi.settings);

  chi.on("before_generation", ({ step }, context) => {
    const done = step - 1;
    if (done === 0 || done % every !== 0) return;

    const calls = context.messages().flatMap((message) => message.calls.map((call) => call.name));
    context.data.set("shown", true);
    context.card({
      id: "turn",
      title: `Still working after ${done} ${done === 1 ? "step" : "steps"}`,
      body: `The latest tool calls: ${calls.slice(-RECENT_CALLS).join(", ") || "none"}.`,
      actions: [
        { label: "Ask where it stands", command: "/check-in nudge" },
        { label: "Stop the turn", command: "/check-in stop" },
      ],
    });
  });

  // The card's actions would otherwise reach a later turn.
  chi.on("after_turn", (_event, context) => {
    if (!context.data.get("shown")) return;
    context.removeCard("turn");
    context.data.set("shown", false);
  });

  chi.command({
    name: "check-in",
    args: "nudge|stop",
    summary: "Ask the running turn where it stands, or stop it",
    anytime: true,
    run: runAction,
  });
}

function parseInterval({ every: given = 50, ...others }: Chi["settings"]): number {
  const every = typeof given === "string" ? Number(given) : given;
  const isValid = typeof every === "number" && Number.isInteger(every) && every > 0;
  if (isValid && Object.keys(others).length === 0) return every;

  throw new Error("Its only setting is `every`, a whole number of steps above 0.");
}

function runAction(args: string, context: Context): string {
  const action = args.trim().toLowerCase();
  if (action === "nudge") {
    return context.steer(NUDGE) ? "The model will be asked where it stands." : NO_TURN;
  }
  if (action === "stop") {
    const stopped = context.stopTurn("The turn was stopped at a check-in.");
    return stopped ? "The turn is stopped." : NO_TURN;
  }
  throw new Error("Use /check-in nudge or /check-in stop.");
}
