import type { Chi, Context } from "../plugin.ts";

const NUDGE =
  "Pause and check in: say what is done, what is left and whether your approach works. Then go on.";
const RECENT_CALLS = 5;

const ACTIONS = new Map<string, (context: Context) => string | false>([
  ["nudge", (context) => context.steer(NUDGE) && "The model will be asked where it stands."],
  [
    "stop",
    (context) => context.stopTurn("The turn was stopped at a check-in.") && "The turn is stopped.",
  ],
]);

/** A card every `every` steps of a long turn, from which the user can nudge the model or stop it. */
export default function checkIn(chi: Chi): void {
  const { every: given = 50, ...others } = chi.settings;
  const every = typeof given === "string" ? Number(given) : given;
  if (
    typeof every !== "number" ||
    !Number.isInteger(every) ||
    every < 1 ||
    Object.keys(others).length > 0
  ) {
    throw new Error("Its only setting is `every`, a whole number of steps above 0.");
  }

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
    run(args, context) {
      const act = ACTIONS.get(args.trim().toLowerCase());
      if (!act) throw new Error("Use /check-in nudge or /check-in stop.");
      return act(context) || "No turn is running.";
    },
  });
}
