// A schema is a program that a caller wrote, so it runs under a time limit, and nothing that it
// names is fetched.
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { CpuLimit } from "../../base/cpu-limit.ts";
import { messageOf } from "../../base/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { findJson } from "./find-json.ts";

type Schema = Record<string, unknown>;
/** The validator class for one draft of JSON Schema. */
type Dialect = typeof Ajv | typeof Ajv2019 | typeof Ajv2020;

/** The valid value in an answer, or what is wrong and whether the model could mend it. */
export type ParsedOutput = { output: unknown } | { fault: string; mendable: boolean };

const MAX_SCHEMA_BYTES = 64 * 1024;
const TIME_LIMIT_MS = 1500;
const MAX_ERRORS = 8;
const LONG_INTEGER = /(?<![\d.])\d{16,}(?![\d.eE])/g;

/** The dialects to try, by a schema's `$schema`. */
const DIALECTS: ReadonlyArray<{ pattern: RegExp; dialects: Dialect[] }> = [
  // A schema that names no draft may be an older one. A list in `items` is the usual sign.
  { pattern: /^$/, dialects: [Ajv2020, Ajv] },
  { pattern: /json-schema\.org\/(draft\/2020-12\/)?schema/, dialects: [Ajv2020] },
  { pattern: /json-schema\.org\/draft\/2019-09\//, dialects: [Ajv2019] },
  { pattern: /json-schema\.org\/draft-0[467]\//, dialects: [Ajv] },
];

const OPTIONS: Options = {
  strict: false,
  strictNumbers: true,
  logger: false,
  allErrors: true,
  ownProperties: true,
  inlineRefs: false,
  validateSchema: false,
  code: {
    optimize: false,
    regExp: Object.assign(createLenientRegExp, { code: "createLenientRegExp" }),
  },
};

const timeLimit = new CpuLimit();
/** Each dialect's validator of schemas, which costs far more to make than to run. */
const metaValidators = new Map<Dialect, Ajv>();

/** Returns why a schema cannot be used, or undefined if it can. */
export function schemaFault(schema: Schema): string | undefined {
  try {
    const validate = compile(schema);
    runWithinLimit("trying it", () => [null, {}, []].map((value) => validate(value)));
    return undefined;
  } catch (error) {
    return explainError(error);
  }
}

/** Finds the value in an answer that is valid against the schema. Never throws. */
export function parseOutput(schema: Schema, text: string): ParsedOutput {
  try {
    const validate = compile(schema);
    return runWithinLimit("checking it", () => findValidOutput(validate, text));
  } catch (error) {
    return { fault: explainError(error), mendable: false };
  }
}

/** Returns why a value is not valid against the schema, or undefined if it is. Never throws. */
export function findValueFault(schema: Schema, value: unknown): string | undefined {
  try {
    const validate = compile(schema);
    return runWithinLimit("checking it", () => findOutputFault(validate, value, []));
  } catch (error) {
    return explainError(error);
  }
}

function compile({ $schema = "", ...schema }: Schema): ValidateFunction {
  if (Buffer.byteLength(JSON.stringify(schema)) > MAX_SCHEMA_BYTES) {
    throw new Error(`it is over ${MAX_SCHEMA_BYTES} bytes`);
  }
  if (schema.$async) throw new Error("$async is not part of JSON Schema");

  let firstFault: string | undefined;
  for (const dialect of getDialects($schema)) {
    const metaValidator = getMetaValidator(dialect);
    if (!runWithinLimit("reading it", () => metaValidator.validateSchema(schema))) {
      firstFault ??= formatErrors(metaValidator.errors);
      continue;
    }

    // A new instance, so that no caller's `$id` meets another's. `id` is draft 4's name for it.
    return runWithinLimit("reading it", () =>
      formats.default(new dialect(OPTIONS)).removeKeyword("id").compile(schema),
    );
  }
  throw new Error(firstFault);
}

function getDialects(uri: unknown): Dialect[] {
  const known = DIALECTS.find(({ pattern }) => typeof uri === "string" && pattern.test(uri));
  if (known) return known.dialects;
  throw new Error("$schema must name draft 4, 6, 7, 2019-09 or 2020-12, or be left out");
}

function getMetaValidator(dialect: Dialect): Ajv {
  const validator = metaValidators.get(dialect) ?? new dialect(OPTIONS);
  // This compiles it here, where no time limit can leave it half made.
  validator.validateSchema({});
  metaValidators.set(dialect, validator);
  return validator;
}

/** Patterns from other languages often have escapes, such as `\_`, that Unicode mode refuses. */
function createLenientRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

/** Throws if `work` takes too long. It may be cut short at any point and started again. */
function runWithinLimit<T>(what: string, work: () => T): T {
  let finished: { result: T } | undefined;
  timeLimit.run(TIME_LIMIT_MS, () => {
    finished ??= { result: work() };
  });

  if (finished) return finished.result;
  throw new Error(`${what} took over ${TIME_LIMIT_MS} ms. Simplify the schema and its patterns`);
}

function findValidOutput(validate: ValidateFunction, text: string): ParsedOutput {
  const unsafeIntegers = findUnsafeIntegers(text);

  let firstFault: string | undefined;
  for (const output of findJson(text)) {
    const fault = findOutputFault(validate, output, unsafeIntegers);
    if (fault === undefined) return { output };
    firstFault ??= fault;
  }
  return { fault: firstFault ?? "it holds no well-formed JSON", mendable: true };
}

function findOutputFault(
  validate: ValidateFunction,
  output: unknown,
  unsafeIntegers: readonly string[],
): string | undefined {
  if (isDeeperThan(LIMITS.json_depth, output)) {
    return `it is nested over ${LIMITS.json_depth} levels deep`;
  }

  const rounded = findRounded(output, unsafeIntegers)?.slice(0, 40);
  if (rounded) {
    return `${rounded} has too many digits for a JSON number to keep; write it as a string`;
  }

  return validate(output) ? undefined : formatErrors(validate.errors);
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** Returns the whole numbers in a text that parsing would turn into other numbers. */
function findUnsafeIntegers(text: string): string[] {
  const integers = text.match(LONG_INTEGER) ?? [];
  return integers.filter((digits) => String(Number(digits)) !== digits);
}

/** Returns one of `unsafeIntegers` that the output holds as a number. */
function findRounded(output: unknown, unsafeIntegers: readonly string[]): string | undefined {
  if (unsafeIntegers.length === 0) return undefined;

  const numbers = new Set<number>();
  JSON.stringify(output, (_key, value) => {
    if (typeof value === "number") numbers.add(Math.abs(value));
    return value;
  });
  return unsafeIntegers.find((digits) => numbers.has(Number(digits)));
}

function formatErrors(errors: readonly ErrorObject[] | null | undefined): string {
  const lines = (errors ?? []).slice(0, MAX_ERRORS).map(formatError);
  return [...new Set(lines)].join("; ");
}

function formatError({ instancePath, message, params }: ErrorObject): string {
  const culprit =
    params.additionalProperty ??
    params.unevaluatedProperty ??
    params.allowedValues ??
    params.allowedValue;
  const detail = culprit === undefined ? "" : ` (${JSON.stringify(culprit)})`;
  return `${instancePath || "the value"} ${message}${detail}`.slice(0, 300);
}

function explainError(error: unknown): string {
  if (error instanceof RangeError) return "the schema refers to itself without end";

  const message = messageOf(error).slice(0, 2500);
  if (!message.startsWith("can't resolve reference")) return message;
  return `${message}. A $ref must point into the schema itself`;
}
