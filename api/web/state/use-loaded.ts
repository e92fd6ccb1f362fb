import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./failure.ts";

/** What `load` returns, fetched again when `inputs` change. The last value stays until the next one comes. */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): { value?: Value; error?: string } {
  const [loaded, setLoaded] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    const request = new AbortController();
    load(request.signal).then(
      (value) => request.signal.aborted || setLoaded({ value }),
      (error) => request.signal.aborted || setLoaded({ error: messageOf(error) }),
    );
    return () => request.abort();
  }, inputs);
  return loaded;
}
