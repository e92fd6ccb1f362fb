import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/problem.tsx";
import { type Account, type Client, hasScope } from "../state/account.ts";
import { canNotify, isNotifying, setNotifying } from "../state/notifications.ts";
import { useObserved } from "../state/observable.ts";
import { NEW_LINK } from "../state/route.ts";
import type { SessionList } from "../state/session-list.ts";
import { useAction } from "../state/use-action.ts";
import { useSteady } from "../state/use-steady.ts";
import { AnotherDevice } from "./another-device.tsx";
import { PlaceLinks } from "./place-links.tsx";
import { SessionGroups } from "./session-groups.tsx";
import { SignOut } from "./sign-out.tsx";

interface SidebarProps {
  account: Account;
  client: Client;
  list: SessionList;
  sessionId: string | undefined;
  /** On a narrow screen the list is the whole page. */
  alone: boolean;
}

const firstLink = (): HTMLElement | null => document.querySelector<HTMLElement>(".session-link");

function Search({ list }: { list: SessionList }): VNode {
  const { loaded } = useObserved(list.search);
  // Enter may come before the server's matches do.
  const [opening, setOpening] = useState(false);
  useLayoutEffect(() => {
    // What was drawn lags the search by up to a frame, so both must say that it has ended.
    if (!opening || !((loaded && list.search.state.loaded) || firstLink())) return;
    setOpening(false);
    firstLink()?.click();
  });
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const shortcut = (event: KeyboardEvent): void => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      field.current?.select();
      field.current?.focus();
    };
    addEventListener("keydown", shortcut);
    return () => removeEventListener("keydown", shortcut);
  }, []);
  const openFirst = (event: Event): void => {
    event.preventDefault();
    setOpening(true);
  };

  return (
    <form class="search" onSubmit={openFirst}>
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        placeholder="Search"
        maxLength={500}
        value={list.state.filter.search}
        aria-label="Search sessions"
        aria-keyshortcuts="Control+K Meta+K"
        onInput={(event) => {
          setOpening(false);
          list.setFilter({ search: event.currentTarget.value });
        }}
      />
    </form>
  );
}

/** The sessions that pass the filter. They keep their places while the person aims at one. */
function Sessions({ list, sessionId }: Pick<SidebarProps, "list" | "sessionId">): VNode {
  const listed = useObserved(list);
  const searched = useObserved(list.search);
  const { archived } = listed.filter;
  const search = listed.filter.search.trim();
  const loaded = search ? searched.loaded : listed.loaded;
  const [shown, onAim] = useSteady(list.listShown(), [listed.filter, loaded, listed.limit]);

  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => frame.current?.scrollTo(0, list.scrollTop), [listed.filter]);
  const rememberPlace = (): void => {
    list.scrollTop = frame.current?.scrollTop ?? 0;
  };

  const heading = search ? "Matches" : "Recent";
  const hasOlder = search ? Object.values(searched.next).some(Boolean) : Boolean(listed.next);

  return (
    <div
      ref={frame}
      class="sessions"
      onScroll={rememberPlace}
      onPointerMove={onAim}
      onPointerDown={onAim}
    >
      <SessionGroups
        sessions={shown}
        search={search}
        current={sessionId}
        rest={archived ? "Archived" : heading}
        limit={search ? Infinity : listed.limit}
        loaded={loaded}
        hasOlder={hasOlder}
        onMore={() => (search ? list.search : list).showMore()}
      />
      <Problem text={searched.error} />
      {search && !loaded && <p class="empty">Searching…</p>}
      {loaded && shown.length === 0 && !searched.error && (
        <p class="empty">
          {search ? "No session matches." : `No ${archived ? "archived " : ""}sessions yet.`}
        </p>
      )}
      {searched.hasArchivedMatches && (
        <button type="button" class="quiet" onClick={() => list.setFilter({ archived: true })}>
          Show matches in archived sessions
        </button>
      )}
    </div>
  );
}

export function Sidebar({ account, client, list, sessionId, alone }: SidebarProps): VNode {
  const { filter, reconnecting, error } = useObserved(list);
  const { archived } = filter;
  const [linking, setLinking] = useState(false);
  const leaving = useAction();
  const notifying = useAction();
  const [Frame, Brand] = alone ? (["main", "h1"] as const) : (["nav", "p"] as const);

  return (
    <Frame class="sidebar" aria-label="Sessions">
      <div class="sidebar-head">
        <Brand class="brand">
          <Icon name="logo" /> chi
        </Brand>
        {hasScope(client, "send") && (
          <a class="button" href={NEW_LINK}>
            <Icon name="plus" /> New session
          </a>
        )}
      </div>
      <Search list={list} />
      <div role="status">{reconnecting && !sessionId && <p class="banner">Reconnecting…</p>}</div>
      <Problem text={leaving.error ?? notifying.error ?? error} />
      <Sessions list={list} sessionId={sessionId} />
      <PlaceLinks />
      <div class="sidebar-foot">
        <button
          type="button"
          class="quiet"
          aria-pressed={archived}
          onClick={() => list.setFilter({ archived: !archived })}
        >
          Archived
        </button>
        {canNotify() && (
          <button
            type="button"
            class="quiet"
            aria-pressed={isNotifying()}
            title="Notify me when a session needs me and I am in another tab"
            onClick={() => notifying.run(() => setNotifying(!isNotifying()))}
          >
            Notify
          </button>
        )}
        {hasScope(client, "admin") && (
          <button type="button" class="quiet" onClick={() => setLinking(true)}>
            Add a device
          </button>
        )}
        <SignOut account={account} chi={client.chi} run={leaving.run} />
      </div>
      {linking && <AnotherDevice chi={client.chi} onClose={() => setLinking(false)} />}
    </Frame>
  );
}
