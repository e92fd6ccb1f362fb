import { useState } from "preact/hooks";

/**
 * As `useState`, for a value that outlives a reload of this tab. Signing out removes it. A
 * component keeps one `name` for as long as it lives.
 */
export function useStored<Value>(
  name: string,
  initial: Value,
): [Value, (change: (now: Value) => Value) => void] {
  const key = `chi.${name}`;
  const read = (): Value => {
    const stored = sessionStorage.getItem(key);
    return stored === null ? initial : JSON.parse(stored);
  };
  const [value, show] = useState(read);

  const update = (change: (now: Value) => Value): void => {
    const next = change(read());
    sessionStorage.setItem(key, JSON.stringify(next));
    show(next);
  };
  return [value, update];
}
