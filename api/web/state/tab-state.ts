// A browser allows six connections to a server, over all its tabs, and a stream holds one. So only
// a visible tab streams its session, and only the focused one streams the list.

export type TabState = "hidden" | "visible" | "focused";

function getTabState(): TabState {
  if (document.hidden) return "hidden";
  return document.hasFocus() ? "focused" : "visible";
}

/**
 * Runs `work` for the mode that the tab is in, and restarts it when the mode changes. It also
 * restarts when the network changes, as a connection from before may be dead without saying so.
 * Returns a function that stops it.
 */
export function runForTabState<Mode>(
  getMode: (tabState: TabState) => Mode,
  work: (mode: Mode, signal: AbortSignal) => void,
): () => void {
  let current: { mode: Mode; controller: AbortController } | undefined;

  const restart = (): void => {
    current?.controller.abort();
    current = { mode: getMode(getTabState()), controller: new AbortController() };
    work(current.mode, current.controller.signal);
  };

  const restartIfChanged = (): void => {
    if (current?.mode !== getMode(getTabState())) restart();
  };

  const listening = new AbortController();
  const { signal } = listening;
  addEventListener("online", restart, { signal });
  addEventListener("offline", restart, { signal });
  addEventListener("focus", restartIfChanged, { signal });
  addEventListener("blur", restartIfChanged, { signal });
  document.addEventListener("visibilitychange", restartIfChanged, { signal });
  restart();

  return () => {
    listening.abort();
    current?.controller.abort();
  };
}
