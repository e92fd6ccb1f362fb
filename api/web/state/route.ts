import { useEffect, useState } from "preact/hooks";

export const getSessionLink = (id: string): string => `#/sessions/${encodeURIComponent(id)}`;
export const NEW_LINK = "#/new";
export const LIST_LINK = "#/";

/**
 * Goes to a link once the server has answered, unless the person has gone somewhere else meanwhile.
 */
export async function navigateWhenReady(link: Promise<string>): Promise<void> {
  const from = location.hash;
  const to = await link;
  if (location.hash === from) location.hash = to;
}

function useEventValue<Value>(read: () => Value, target: EventTarget, type: string): Value {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read());
    target.addEventListener(type, update);
    update();
    return () => target.removeEventListener(type, update);
  }, [target]);
  return value;
}

export function useRoute(): { sessionId?: string; isNew: boolean } {
  const hash = useEventValue(() => location.hash, window, "hashchange");
  return { sessionId: hash.match(/^#\/sessions\/([\w-]+)$/)?.[1], isNew: hash === NEW_LINK };
}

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
