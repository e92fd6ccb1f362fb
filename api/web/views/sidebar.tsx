import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/output.tsx";
import { type Account, type Client, hasScope } from "../state/account.ts";
import { useAction } from "../state/failure.ts";
import { useObserved } from "../state/observable.ts";
import { NEW_LINK } from "../state/route.ts";
import { compareNewestFirst, matchesSearch, type SessionList } from "../state/session-list.ts";
import { AnotherDevice } from "./another-device.tsx";
import { PlaceLinks } from "./place-links.tsx";
import { SessionGroups } from "./session-groups.tsx";

interface SidebarProps {
  account: Account;
  client: Client;
  list: SessionList;
  sessionId: string | undefined;
  /** On a narrow screen the list is the whole page. */
  alone: boolean;
}

const firstLink = (): HTMLElement | null => document.querySelector<HTMLElement>(".session-link");

function Search({
  list,
  loaded,
  onSearch,
}: {
  list: SessionList;
  loaded: boolean;
  onSearch(text: string): void;
}): VNode {
  // Enter may come before the server's matches do.
  const [opening, setOpening] = useState(false);
  useLayoutEffect(() => {
    // What was drawn lags the list by up to a frame, so both must say that the matches have come.
    if (!opening || !((loaded && list.state.loaded) || firstLink())) return;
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
        aria-label="Search sessions"
        aria-keyshortcuts="Control+K Meta+K"
        onInput={(event) => {
          setOpening(false);
          onSearch(event.currentTarget.value);
        }}
      />
    </form>
  );
}

export function Sidebar({ account, client, list, sessionId, alone }: SidebarProps): VNode {
  const { sessions, loaded, limit, next, reconnecting, error } = useObserved(list);
  const [search, setSearch] = useState("");
  const [archived, setArchived] = useState(false);
  const [linking, setLinking] = useState(false);
  const leaving = useAction();
  const wanted = (session: Session): boolean =>
    session.archived === archived && matchesSearch(session, search);
  const shown = [...sessions.values()].filter(wanted).sort(compareNewestFirst);
  useLayoutEffect(() => list.setFilter({ archived, q: search.trim() }), [list, archived, search]);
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
      <Search list={list} loaded={loaded} onSearch={setSearch} />
      <div role="status">{reconnecting && !sessionId && <p class="banner">Reconnecting…</p>}</div>
      <Problem text={leaving.error ?? error} />
      <div class="sessions">
        <SessionGroups
          sessions={shown}
          current={sessionId}
          rest={archived ? "Archived" : "Recent"}
          limit={limit}
          loaded={loaded}
          hasOlder={next !== undefined}
          onMore={() => list.showMore()}
        />
        {loaded && shown.length === 0 && (
          <p class="empty">
            {search ? "No session matches." : `No ${archived ? "archived " : ""}sessions yet.`}
          </p>
        )}
      </div>
      <PlaceLinks />
      <div class="sidebar-foot">
        <button
          type="button"
          class="quiet"
          aria-pressed={archived}
          onClick={() => setArchived(!archived)}
        >
          Archived
        </button>
        {hasScope(client, "admin") && (
          <button type="button" class="quiet" onClick={() => setLinking(true)}>
            Add a device
          </button>
        )}
        <button type="button" class="quiet" onClick={() => leaving.run(() => account.signOut())}>
          Sign out
        </button>
      </div>
      {linking && <AnotherDevice chi={client.chi} onClose={() => setLinking(false)} />}
    </Frame>
  );
}
