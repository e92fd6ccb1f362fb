import { useEffect, useState } from "preact/hooks";
import { getErrorMessage } from "./failure.ts";

interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** What `load` returns, fetched again when `inputs` change. A value stays until the next comes. */
export function useLoaded<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    const request = new AbortController();
    const show = (result: Loaded<Value>): void => {
      if (!request.signal.aborted) setLoaded(result);
    };

    load(request.signal).then(
      (value) => show({ value }),
      (error) => show({ error: getErrorMessage(error) }),
    );
    return () => request.abort();
  }, inputs);
  return loaded;
}
