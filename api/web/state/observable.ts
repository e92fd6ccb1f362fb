import { useLayoutEffect, useState } from "preact/hooks";

/** A value that views follow. However often it changes, they draw it once a frame. */
export class Observable<State extends object> {
  private readonly listeners = new Set<() => void>();
  private due = false;

  constructor(public state: State) {}

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** For what the person has just done, which must not lag behind them by a frame. */
  protected setNow(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  protected set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    if (this.due) return;
    this.due = true;
    // A hidden tab gets no frames, and its title must still count the questions.
    const soon = document.hidden ? setTimeout : requestAnimationFrame;
    soon(() => {
      this.due = false;
      for (const listener of this.listeners) listener();
    });
  }
}

export function useObserved<State extends object>(observable: Observable<State>): State {
  const [, redraw] = useState(observable.state);
  useLayoutEffect(() => observable.subscribe(() => redraw(observable.state)), [observable]);
  return observable.state;
}
