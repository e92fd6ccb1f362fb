// What kind of screen and keyboard the person has.
import { useEventValue } from "./use-event-value.ts";

const wide = matchMedia("(min-width: 820px)");

/** Whether the list fits beside a session. */
export function useIsWideScreen(): boolean {
  return useEventValue(() => wide.matches, wide, "change");
}

/**
 * With a touch screen's keyboard, Enter makes a new line, and focusing a field would cover half of
 * the page.
 */
export const hasKeyboard = (): boolean => !matchMedia("(pointer: coarse)").matches;
