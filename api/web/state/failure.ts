import { ChiError } from "chi-sdk";

export const isRefusal = (error: unknown, code: string): boolean =>
  error instanceof ChiError && error.code === code;

/** Leaves out each sentence that advises a flag of the command line, where the page has a control. */
export function omitFlagAdvice(message: string): string {
  const [cause = "", ...advice] = message.split(/(?<=\.) (?=[A-Z`])/);
  const usable = advice.filter((sentence) => !/--(model|discard-work)\b/.test(sentence));
  return [cause, ...usable].join(" ");
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? omitFlagAdvice(error.message) : String(error);
}
