import { setTimeout as sleep } from "node:timers/promises";
import type { MockReply, MockRequest } from "../support/mock-model.ts";
import { Dice } from "./dice.ts";
import { getMarksPath } from "./evidence.ts";
import { listRunningMarks } from "./processes.ts";
import { SCHEDULED_JOB } from "./schedules.ts";
import type { World } from "./world.ts";

export const MARK = /mark-\d+/;
export const CLIENT_TOOL = { name: "look_up", description: "Look it up." };

const textOf = (message: MockRequest): string => JSON.stringify(message.content ?? "");

/** Commands of an earlier worker that still run, although its successor is already asking the model. */
function survivors({ home }: World, messages: MockRequest[]): string[] {
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  const marks = messages
    .filter(
      (message) => message.role === "tool" && textOf(message).includes("its result is unknown"),
    )
    .map(
      (result) =>
        calls.find((call) => call.id === result.tool_call_id)?.function.arguments.match(MARK)?.[0],
    );
  if (marks.length === 0) return [];
  return listRunningMarks(home).filter((mark) => marks.includes(mark));
}

/** A model that runs commands, asks, delegates and dawdles. Each command appends its own mark to one file. */
export function unrulyModel(world: World): (body: MockRequest) => MockReply {
  const dice = new Dice(`${world.seed} model`);
  let count = 0;
  const command = (then: string) => ({
    command: `export MARK=mark-${++count}; echo $MARK >> ${getMarksPath(world.home)}; ${then}`,
  });
  const call = (name: string, args: object) => ({ name, arguments: args });
  const calls = (...tool_calls) => ({ tool_calls });
  const slowly = (text: string) => ({ text, hold: sleep(dice.below(400)) });
  const job = (wait: boolean) =>
    call("delegate", { task: `job-${++count}.`, wait, worktree: dice.chance(30) });
  const steps: Array<[number, () => MockReply]> = [
    [8, () => calls(call("execute", command("true")))],
    [6, () => calls(call("execute", command("sleep 0.3")), call("execute", command("true")))],
    [6, () => calls(call("execute", command("exec sleep 120")))],
    [4, () => calls(call("execute", command("echo careful")))],
    [4, () => calls(call("ask_user_question", { question: "Which?", options: ["this", "that"] }))],
    [2, () => ({ text: "half a", drop: true })],
  ];
  const background: typeof steps = [
    [4, () => calls(call("task_create", command(`sleep 0.${dice.below(10)}`)))],
    [3, () => calls(call(CLIENT_TOOL.name, {}))],
    [3, () => calls(job(false))],
    [3, () => calls(job(true), job(true))],
    [
      1,
      () =>
        calls(
          call("register_reminder", {
            name: "look",
            description: "Look again.",
            interval_minutes: 1,
          }),
        ),
    ],
  ];

  return (body) => {
    const { messages } = body;
    // These sessions all begin alike, so their requests cannot be told apart.
    if (textOf(messages[1]).includes(SCHEDULED_JOB)) return slowly(`reply-${++count}.`);

    const name = textOf(messages[1]).match(/(said|job)-\d+\./)?.[0] ?? "";
    world.evidence.requests[name] ??= [];
    world.evidence.requests[name].push(body);
    world.evidence.survivors.push(...survivors(world, messages));
    const isDelegate = name.startsWith("job");
    const answer = isDelegate ? `done-${name}` : `reply-${++count}.`;
    if (world.calm) return answer;
    return dice.weighted([
      [15, () => answer],
      [20, () => slowly(answer)],
      ...steps,
      ...(isDelegate ? [] : background),
    ])();
  };
}
