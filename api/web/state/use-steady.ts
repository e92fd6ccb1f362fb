import { useEffect, useRef, useState } from "preact/hooks";

/** For this long after the pointer last moved, the person is taken to be aiming. */
const AIMING_MS = 1500;

/**
 * Holds `value` as it was while the person aims at what shows it. Call `onAim` as their pointer
 * moves there. A change of `inputs`, which the person asked for, comes through at once.
 */
export function useSteady<Value>(value: Value, inputs: unknown[]): [Value, onAim: () => void] {
  const [isAiming, setAiming] = useState(false);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const held = useRef({ value, inputs });
  const wasAsked = inputs.some((input, place) => input !== held.current.inputs[place]);
  if (!isAiming || wasAsked) held.current = { value, inputs };

  const onAim = (): void => {
    setAiming(true);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setAiming(false), AIMING_MS);
  };
  return [held.current.value, onAim];
}
