import type { components } from "./schema.ts";

/** Every named schema of the contract. */
export type Schemas = components["schemas"];

export type Answer = Schemas["Answer"];
export type Attachment = Schemas["Attachment"];
export type CreateScheduleRequest = Schemas["CreateScheduleRequest"];
export type CreateSessionRequest = Schemas["CreateSessionRequest"];
export type FileEntry = Schemas["FileEntry"];
export type Image = Schemas["Image"];
export type Message = Schemas["Message"];
export type Problem = Schemas["Problem"];
export type Question = Schemas["Question"];
export type Schedule = Schemas["Schedule"];
export type ScheduleRun = Schemas["ScheduleRun"];
export type SendTurnRequest = Schemas["SendTurnRequest"];
export type Session = Schemas["Session"];
export type SessionChange = Schemas["SessionChange"];
export type Turn = Schemas["Turn"];
export type OutcomeStatus = Schemas["OutcomeStatus"];

interface PromisedFields {
  answered: { turn_id: string; text: string };
  command: { turn_id: string; text: string };
  question: { turn_id: string; question: Question };
  running: unknown;
}

/** Narrows on `status`: an answer has its `text`, a question its `question`. */
export type Outcome<Status extends OutcomeStatus = OutcomeStatus> = {
  [S in Status]: Schemas["Outcome"] & { status: S } & (S extends keyof PromisedFields
      ? PromisedFields[S]
      : { turn_id: string });
}[Status];

type AnyEvent = Schemas[Exclude<Extract<keyof Schemas, `${string}Event`>, "Event">];
export type EventType = AnyEvent["type"];

/** Narrows on `type`. A newer server may send types that are not listed here: skip those. */
export type ChiEvent<Type extends EventType = EventType> = Extract<AnyEvent, { type: Type }>;
