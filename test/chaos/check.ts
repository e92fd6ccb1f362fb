// Judges what a storm left behind. It shares no code with chi.
import { isDeepStrictEqual } from "node:util";
import type { MockRequest as Event } from "../support/mock-model.ts";
import { assertValidOpenAi, extendsRequest } from "../support/wire-checks.ts";
import type { Evidence } from "./evidence.ts";
import { MARK } from "./model.ts";

type Rule = (evidence: Evidence) => Iterable<string>;

const ofType = (log: Event[], ...types: string[]): Event[] =>
  log.filter((event) => types.includes(event.type));
const count = <T>(items: T[], test: (item: T) => boolean): number => items.filter(test).length;

/** What a turn or a command says when it meets a full disk or has no descriptor. */
const SHORTAGE =
  /disk that holds chi's state is full|ENOSPC|No space left|EMFILE|too many open files/i;

const isExcused = (detail: string): boolean =>
  /\b(host|stream|connection)\b/i.test(detail) || SHORTAGE.test(detail);

/** A rule that holds for each session by itself. */
const eachLog = (rule: (log: Event[], evidence: Evidence) => Iterable<string>): Rule =>
  function* (evidence) {
    for (const [id, log] of Object.entries(evidence.logs)) {
      for (const fault of rule(log, evidence)) yield `${id}: ${fault}`;
    }
  };

function* messages({ sent, logs }: Evidence): Iterable<string> {
  const found = new Map<string, Array<[string, Event]>>();
  for (const [id, log] of Object.entries(logs)) {
    // What a client's tool gave is in the answer, and then again in the call's result.
    for (const event of log.filter(({ type }) => type !== "tool.finished")) {
      const said = (event.message?.text ?? event.answer?.text)?.match(
        /^(?:!echo )?(said-\d+\.)/,
      )?.[1];
      const text = said ?? (event.answer && event.question_id);
      if (text) found.set(text, [...(found.get(text) ?? []), [id, event]]);
    }
  }
  for (const { text, allows, session, acknowledged, turn_id } of sent) {
    // An answer to a delegate's question is passed on to the delegate.
    const places = (found.get(allows ?? text) ?? []).filter(
      ([id]) => !session || logs[id][0].parent_id !== session,
    );
    const events = places.map(([, event]) => event);
    const waited = ofType(events, "turn.queued", "message.queued");
    const arrived = events.length - waited.length;
    const log = logs[session] ?? [];
    const withdrawn = waited[0]?.type === "turn.queued" && isWithdrawn(log, waited[0].turn_id);
    const least = (acknowledged || waited.length > 0) && !withdrawn ? 1 : 0;
    if (waited.length > 1 || arrived > 1 || arrived < least) {
      yield `${text} for ${session} was queued ${waited.length} times and arrived ${arrived} times`;
    }
    if (session && places.some(([id]) => id !== session))
      yield `${text} is in a session other than ${session}`;
    if (turn_id && events.some((event) => event.turn_id !== turn_id))
      yield `${text} is not in its turn ${turn_id}`;
  }
}

/** A queued turn may be cancelled or stopped before it starts. */
function isWithdrawn(log: Event[], turnId: string): boolean {
  const own = log.filter((event) => event.turn_id === turnId);
  return (
    ofType(own, "turn.started").length === 0 && ["canceled", "stopped"].includes(own.at(-1).status)
  );
}

function* turns(log: Event[]): Iterable<string> {
  for (const id of new Set(log.flatMap((event) => event.turn_id ?? []))) {
    const own = log.filter((event) => event.turn_id === id);
    const [starts, ends] = [ofType(own, "turn.started").length, ofType(own, "turn.ended")];
    if (starts > 1 || ends.length !== 1)
      yield `${id} started ${starts} times and ended ${ends.length} times`;
    else if (own.at(-1) !== ends[0]) yield `${id} has ${own.at(-1).type} after its end`;
    else if (ends[0].status === "failed" && !isExcused(ends[0].detail)) {
      yield `${id} failed, and not by the model's or the machine's fault: ${ends[0].detail}`;
    }
  }
  let running: string | undefined;
  for (const { type, turn_id } of log) {
    if (type === "turn.started" && running) yield `${turn_id} started while ${running} ran`;
    if (type === "turn.started") running = turn_id;
    if (type === "turn.ended" && turn_id === running) running = undefined;
  }
  const started = ofType(log, "turn.started").map((event) => event.turn_id);
  const queued = ofType(log, "turn.queued").flatMap(({ turn_id }) =>
    started.includes(turn_id) ? [turn_id] : [],
  );
  if (queued.join() !== started.filter((id) => queued.includes(id)).join())
    yield "queued turns ran out of order";
}

function* endings({ endings, logs }: Evidence): Iterable<string> {
  for (const { session, turn_id, status } of endings) {
    const logged = ofType(logs[session] ?? [], "turn.ended").find(
      (event) => event.turn_id === turn_id,
    )?.status;
    if (logged !== status)
      yield `${session}: a client was told that ${turn_id} is ${status}, and it ended ${logged}`;
  }
}

function* commands({ ran, logs }: Evidence): Iterable<string> {
  const times = new Map<string, number>();
  for (const mark of ran) times.set(mark, (times.get(mark) ?? 0) + 1);
  for (const [mark, runs] of times) if (runs > 1) yield `${mark} ran ${runs} times`;
  const events = Object.values(logs).flat();
  const marks = new Map(
    ofType(events, "tool.started").map(({ turn_id, call }) => [
      turn_id + call.id,
      call.arguments.command?.match(MARK),
    ]),
  );
  const logged = new Set([...marks.values()].map((match) => match?.[0]));
  for (const mark of times.keys())
    if (MARK.test(mark) && !logged.has(mark)) yield `${mark} ran unrecorded`;
  for (const { turn_id, message } of ofType(events, "tool.finished")) {
    const mark = marks.get(turn_id + message.tool_call_id)?.[0];
    const claimed = message.tool_name === "execute" && message.tool_status === "ok";
    if (claimed && !times.has(mark) && !SHORTAGE.test(message.text))
      yield `${mark} is logged as done, and never ran: ${message.text}`;
  }
}

function* results(log: Event[]): Iterable<string> {
  const calls = ofType(log, "message.added").flatMap((event) => event.message.tool_calls ?? []);
  const finished = ofType(log, "tool.finished").map((event) => event.message.tool_call_id);
  for (const id of new Set([...calls.map((call) => call.id), ...finished])) {
    const [made, answered] = [
      count(calls, (call) => call.id === id),
      count(finished, (each) => each === id),
    ];
    if (made !== 1 || answered !== 1)
      yield `the call ${id} was made ${made} times and has ${answered} results`;
  }
}

function* questions(log: Event[]): Iterable<string> {
  const settled = ofType(log, "question.answered", "question.withdrawn");
  for (const { question } of ofType(log, "question.asked")) {
    const times = count(settled, (event) => event.question_id === question.id);
    if (times !== 1) yield `${question.id} was settled ${times} times`;
  }
}

function* seq(log: Event[]): Iterable<string> {
  const wrong = log.findIndex((event, index) => event.seq !== index + 1);
  if (wrong >= 0) yield `line ${wrong + 1} has seq ${log[wrong].seq}`;
}

function* streams({ streams, logs }: Evidence): Iterable<string> {
  for (const [id, seen] of Object.entries(streams)) {
    const log = logs[id] ?? [];
    const wrong = log.findIndex((event, index) => !isDeepStrictEqual(event, seen[index]));
    if (wrong >= 0 || seen.length !== log.length) {
      yield `${id}: its client saw ${seen.length} events of ${log.length}; the first that differs is ${wrong + 1}`;
    }
  }
}

function* prefixes({ requests }: Evidence): Iterable<string> {
  for (const [name, arrived] of Object.entries(requests)) {
    // A request that was cut may reach the host after the next one, on its own connection.
    const sent = arrived.toSorted((a, b) => a.messages.length - b.messages.length);
    const wrong = sent.findIndex(
      (request, index) => index > 0 && !extendsRequest(sent[index - 1], request),
    );
    if (wrong >= 0)
      yield `request ${wrong + 1} of the session that began with ${name} does not extend the last`;
  }
}

function* histories({ requests }: Evidence): Iterable<string> {
  for (const [name, sent] of Object.entries(requests)) {
    try {
      sent.forEach(assertValidOpenAi);
    } catch (error) {
      yield `a host would refuse the session that began with ${name}: ${error.message}`;
    }
  }
}

/** A session that was stopped has given up what it had under way. */
const stoppedAfter = (log: Event[], event: Event): boolean =>
  ofType(log, "session.stopped").some((stop) => stop.seq > event.seq);

function* tasks(log: Event[]): Iterable<string> {
  for (const started of ofType(log, "task.started")) {
    const { id } = started.task;
    const ends = count(ofType(log, "task.ended"), (event) => event.task.id === id);
    const told = count(log, (event) => event.message?.source === `task ${id}`);
    const least = stoppedAfter(log, started) ? 0 : 1;
    if (ends !== 1 || told > 1 || told < least)
      yield `${id} ended ${ends} times and was reported ${told} times`;
  }
}

function* delegates(log: Event[], { logs }: Evidence): Iterable<string> {
  const jobs = ofType(log, "delegate.started");
  for (const started of jobs) {
    const { session_id, turn_id } = started.delegation;
    const reply = ofType(logs[session_id] ?? [], "turn.ended").find(
      (event) => event.turn_id === turn_id,
    )?.text;
    if (!reply) continue;
    const told = count(ofType(log, "message.added", "tool.finished"), (event) =>
      event.message.text.includes(reply),
    );
    if (told > 1 || (told === 0 && !stoppedAfter(log, started)))
      yield `${session_id}'s reply arrived ${told} times`;
  }
  for (const [id, child] of Object.entries(logs)) {
    const starts = count(jobs, (event) => event.delegation.session_id === id);
    if (child[0].parent_id === log[0].session_id && starts !== 1)
      yield `${id} was started ${starts} times`;
  }
}

function* reminders(log: Event[]): Iterable<string> {
  let due = "";
  for (const [index, event] of log.entries()) {
    if (event.type !== "reminder.set") continue;
    const fires = log[index + 2]?.message?.kind === "reminder";
    if (fires && event.at < due)
      yield `a reminder came at ${event.at}, before it was due at ${due}`;
    due = event.reminder.due_at;
  }
}

/** The records must follow each other with no gap, from the first due time to the schedule's end. */
function* dueTimes({ schedules }: Evidence): Iterable<string> {
  for (const { id, seconds, firstDue, stoppedAt, runs } of schedules) {
    const format = (time: number) => new Date(time).toISOString();
    let expected = Date.parse(firstDue);

    for (const { number, due_at, due_count } of runs.filter((run) => run.trigger !== "manual")) {
      if (Date.parse(due_at) !== expected)
        yield `${id}: run ${number} is for ${due_at}, and ${format(expected)} was next`;
      expected = Date.parse(due_at) + due_count * seconds * 1000;
    }

    if (expected <= Date.parse(stoppedAt)) yield `${id}: ${format(expected)} has no record`;
    if (expected - seconds * 1000 > Date.parse(stoppedAt))
      yield `${id}: its records reach past its end at ${stoppedAt}`;
  }
}

/** Returns the turns that a schedule sent, each with the times of its first event and of its end. */
function scheduledTurns({ logs }: Evidence, id: string) {
  return Object.values(logs).flatMap((log) => {
    const sent = ofType(log, "turn.queued", "turn.started").filter(
      (event) => event.schedule?.id === id,
    );

    return [...new Set(sent.map((event) => event.turn_id))].map((turn_id) => {
      const own = log.filter((event) => event.turn_id === turn_id);
      return { turn_id, run: own[0].schedule.run, from: own[0].at, to: own.at(-1).at };
    });
  });
}

function* runsOnce(evidence: Evidence): Iterable<string> {
  const marks = Object.values(evidence.logs).flatMap(([created]) => created.setup?.schedule ?? []);
  for (const { id, run } of marks.filter((mark) => mark.condition))
    yield `${id}: the session of run ${run}'s condition is still there`;

  for (const { id, runs } of evidence.schedules) {
    const turns = scheduledTurns(evidence, id);
    for (const { turn_id, run } of turns) {
      if (runs.find(({ number }) => number === run)?.turn_id !== turn_id)
        yield `${id}: ${turn_id} ran as run ${run}, whose record does not name it`;
    }

    for (const { number, status, detail, turn_id, condition } of runs) {
      const sessions = count(marks, (mark) => mark.id === id && mark.run === number);
      if (sessions > 1) yield `${id}: run ${number} has ${sessions} sessions`;

      // A condition whose worker keeps dying fails its run before there is a job.
      const needsTurn = status !== "skipped" && (!condition || condition.passed);
      if (needsTurn && !turns.some((turn) => turn.turn_id === turn_id))
        yield `${id}: run ${number} is ${status}, and never ran: ${detail}`;
    }
  }
}

function* overlaps(evidence: Evidence): Iterable<string> {
  for (const { id } of evidence.schedules) {
    const turns = scheduledTurns(evidence, id).sort((a, b) => a.run - b.run);

    for (const [index, { run, from }] of turns.entries()) {
      const before = turns[index - 1];
      if (before && before.run < run && from < before.to)
        yield `${id}: run ${run} began at ${from}, and run ${before.run} ended at ${before.to}`;
    }
  }
}

export const RULES = {
  "each acknowledged message is there once": messages,
  "each turn ends once": eachLog(turns),
  "an ending that a client was told stands": endings,
  "no command runs twice": commands,
  "every call has one result": eachLog(results),
  "every question is settled once": eachLog(questions),
  "seq has no gap": eachLog(seq),
  "no session has two owners": ({ sharedLogs }) => new Set(sharedLogs),
  "each SSE client saw exactly the log": streams,
  "no command outlives its worker's successor": ({ survivors }) => new Set(survivors),
  "each request extends the one before": prefixes,
  "each request is a valid history": histories,
  "a task's end is reported once": eachLog(tasks),
  "a delegate's reply arrives once": eachLog(delegates),
  "a reminder comes once an interval": eachLog(reminders),
  "each due time is recorded once": dueTimes,
  "no scheduled run is doubled or lost": runsOnce,
  "a schedule's runs never overlap": overlaps,
  "everything finishes": ({ unfinished }) => unfinished,
  "no request gets an unexpected answer": ({ surprises }) => new Set(surprises),
} satisfies Record<string, Rule>;

export function violations(evidence: Evidence): Array<{ rule: string; fault: string }> {
  return Object.entries(RULES).flatMap(([rule, check]) =>
    [...check(evidence)].map((fault) => ({ rule, fault })),
  );
}
