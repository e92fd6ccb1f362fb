// A schema is a program that a caller wrote: it runs under a time limit, and nothing that it names is fetched.
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { TimeLimit } from "../../base/cpu-limit.ts";
import { LIMITS } from "../../contract/limits.ts";
import { messageOf } from "../../contract/refusal.ts";
import { findJson } from "./find-json.ts";

type Schema = Record<string, unknown>;
type Draft = typeof Ajv | typeof Ajv2019 | typeof Ajv2020;

const MOST_SCHEMA_BYTES = 64 * 1024;
const MOST_MS = 1500;
const MOST_ERRORS = 8;

const DRAFTS: ReadonlyArray<[RegExp, Draft[]]> = [
  // Of a schema that names no draft, a list in `items` is the usual sign of an older one.
  [/^$/, [Ajv2020, Ajv]],
  [/json-schema\.org\/(draft\/2020-12\/)?schema/, [Ajv2020]],
  [/json-schema\.org\/draft\/2019-09\//, [Ajv2019]],
  [/json-schema\.org\/draft-0[467]\//, [Ajv]],
];

/** Patterns written for other languages often escape characters, as in `\_`, that Unicode mode refuses. */
function lenientRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS: Options = {
  strict: false,
  strictNumbers: true,
  logger: false,
  allErrors: true,
  ownProperties: true,
  inlineRefs: false,
  validateSchema: false,
  code: { optimize: false, regExp: Object.assign(lenientRegExp, { code: "lenientRegExp" }) },
};

const timeLimit = new TimeLimit();
/** Each draft's check of a schema, which costs far more to make than to run. */
const checkers = new Map<Draft, Ajv>();

function checkerOf(draft: Draft): Ajv {
  const checker = checkers.get(draft) ?? new draft(OPTIONS);
  // Compiled here, where no time limit can leave it half made.
  checker.validateSchema({});
  checkers.set(draft, checker);
  return checker;
}

/** `work` may be cut short at any point and started again. */
function inTime<T>(what: string, work: () => T): T {
  const results: T[] = [];
  timeLimit.run(MOST_MS, () => results.push(work()));
  for (const result of results) return result;
  throw new Error(`${what} took over ${MOST_MS} ms. Simplify the schema and its patterns`);
}

function listed(errors: readonly ErrorObject[] | null | undefined): string {
  const lines = (errors ?? []).slice(0, MOST_ERRORS).map(({ instancePath, message, params }) => {
    const about =
      params.additionalProperty ??
      params.unevaluatedProperty ??
      params.allowedValues ??
      params.allowedValue;
    const line = `${instancePath || "the value"} ${message}${about === undefined ? "" : ` (${JSON.stringify(about)})`}`;
    return line.slice(0, 300);
  });
  return [...new Set(lines)].join("; ");
}

function compile({ $schema = "", ...schema }: Schema): ValidateFunction {
  if (Buffer.byteLength(JSON.stringify(schema)) > MOST_SCHEMA_BYTES)
    throw new Error(`it is over ${MOST_SCHEMA_BYTES} bytes`);
  if (schema.$async) throw new Error("$async is not part of JSON Schema");
  const drafts = DRAFTS.find(([name]) => typeof $schema === "string" && name.test($schema))?.[1];
  if (!drafts)
    throw new Error("$schema must name draft 4, 6, 7, 2019-09 or 2020-12, or be left out");
  let faults: string | undefined;
  for (const draft of drafts) {
    const checker = checkerOf(draft);
    if (inTime("reading it", () => checker.validateSchema(schema))) {
      // A new one each time, so that no caller's `$id` meets another's. `id` is draft 4's name for it.
      return inTime("reading it", () =>
        formats.default(new draft(OPTIONS)).removeKeyword("id").compile(schema),
      );
    }
    faults ??= listed(checker.errors);
  }
  throw new Error(faults);
}

function explained(error: unknown): string {
  if (error instanceof RangeError) return "the schema refers to itself without end";
  return messageOf(error)
    .slice(0, 2500)
    .replace(/^can't resolve reference.*/s, "$&. A $ref must point into the schema itself");
}

/** Why a schema cannot be used, if it cannot. */
export function schemaFault(schema: Schema): string | undefined {
  try {
    const validate = compile(schema);
    inTime("trying it", () => [null, {}, []].map((value) => validate(value)));
    return undefined;
  } catch (error) {
    return explained(error);
  }
}

function deeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => deeperThan(levels - 1, inner));
}

/** The whole numbers in a text that would come out of parsing as others. */
function tooLongIn(text: string): string[] {
  return (
    text
      .match(/(?<![\d.])\d{16,}(?![\d.eE])/g)
      ?.filter((digits) => String(Number(digits)) !== digits) ?? []
  );
}

/** One of those that the output holds. */
function roundedIn(output: unknown, long: readonly string[]): string | undefined {
  if (long.length === 0) return undefined;
  const numbers = new Set<number>();
  JSON.stringify(output, (_key, value) => {
    if (typeof value === "number") numbers.add(Math.abs(value));
    return value;
  });
  return long.find((digits) => numbers.has(Number(digits)));
}

export type Reading = { output: unknown } | { fault: string; mendable: boolean };

/** The value in an answer that is valid against the schema, or what is wrong and whether the model could mend it. */
export function readOutput(schema: Schema, text: string): Reading {
  try {
    const validate = compile(schema);
    return inTime("checking it", (): Reading => {
      let fault: string | undefined;
      const long = tooLongIn(text);
      for (const output of findJson(text)) {
        const tooDeep = deeperThan(LIMITS.json_depth, output);
        const rounded = tooDeep ? undefined : roundedIn(output, long)?.slice(0, 40);
        if (tooDeep) fault ??= `it is nested over ${LIMITS.json_depth} levels deep`;
        else if (rounded)
          fault ??= `${rounded} has too many digits for a JSON number to keep; write it as a string`;
        else if (validate(output)) return { output };
        else fault ??= listed(validate.errors);
      }
      return { fault: fault ?? "it holds no well-formed JSON", mendable: true };
    });
  } catch (error) {
    return { fault: explained(error), mendable: false };
  }
}
