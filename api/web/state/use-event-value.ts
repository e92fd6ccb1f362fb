import { useEffect, useState } from "preact/hooks";

/** What `read` returns, read again at each event of a `type` on `target`. */
export function useEventValue<Value>(read: () => Value, target: EventTarget, type: string): Value {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read());
    target.addEventListener(type, update);
    update();
    return () => target.removeEventListener(type, update);
  }, [target]);
  return value;
}
