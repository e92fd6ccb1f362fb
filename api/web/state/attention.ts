// A browser allows six connections to a server, over all its tabs, and a stream holds one. So only a tab that is
// seen streams its session, and only the one with the focus streams the list.

export type Attention = "hidden" | "visible" | "focused";

function attention(): Attention {
  if (document.hidden) return "hidden";
  return document.hasFocus() ? "focused" : "visible";
}

/**
 * Runs `work` for the mode that the tab is in, and aborts it and starts anew when the mode changes. It also starts
 * anew when the network does, as a connection from before may be dead without saying so. Returns what stops it.
 */
export function perMode<Mode>(
  modeOf: (attention: Attention) => Mode,
  work: (mode: Mode, signal: AbortSignal) => void,
): () => void {
  const listening = new AbortController();
  let current: { mode: Mode; run: AbortController } | undefined;
  const check = (event?: Event): void => {
    const mode = modeOf(attention());
    if (current?.mode === mode && event?.type !== "online" && event?.type !== "offline") return;
    current?.run.abort();
    current = { mode, run: new AbortController() };
    work(mode, current.run.signal);
  };
  const { signal } = listening;
  for (const type of ["focus", "blur", "online", "offline"])
    addEventListener(type, check, { signal });
  document.addEventListener("visibilitychange", check, { signal });
  check();
  return () => {
    listening.abort();
    current?.run.abort();
  };
}
