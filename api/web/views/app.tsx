import type { FunctionComponent, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Account, Client } from "../state/account.ts";
import { useIsWideScreen } from "../state/device.ts";
import { notifyOfNeeds } from "../state/notifications.ts";
import { useObserved } from "../state/observable.ts";
import { useRoute } from "../state/route.ts";
import { getSessionName, SessionList } from "../state/session-list.ts";
import { OutboxContext } from "../state/use-outbox.ts";
import { NarrowerSignIn } from "./narrower-sign-in.tsx";
import { NewSession } from "./new-session.tsx";
import { OutboxTray } from "./outbox-tray.tsx";
import { NewSchedule } from "./schedules/new-schedule.tsx";
import { SchedulesPage } from "./schedules/schedules.tsx";
import { SessionPage } from "./session-page.tsx";
import { Sidebar } from "./sidebar.tsx";
import { SignIn } from "./sign-in.tsx";
import { UsagePage } from "./usage.tsx";

/** The pages that are not a session's, by what follows `#/`. */
const PAGES = new Map<string, FunctionComponent<{ client: Client; list: SessionList }>>([
  ["new", NewSession],
  ["schedules", SchedulesPage],
  ["schedules/new", NewSchedule],
  ["usage", UsagePage],
]);

/** The tab's title counts the sessions that need an answer. */
function Title({ list, sessionId }: { list: SessionList; sessionId: string | undefined }): null {
  const { sessions } = useObserved(list);
  const waiting = [...sessions.values()].filter(({ status }) => status === "waiting").length;
  const open = sessions.get(sessionId ?? "");

  const count = waiting > 0 ? `(${waiting}) ` : "";
  const name = open ? `${getSessionName(open)} · ` : "";
  useLayoutEffect(() => {
    document.title = `${count}${name}chi`;
    return () => {
      document.title = "chi";
    };
  }, [count, name]);
  return null;
}

function SignedInApp({ account, client }: { account: Account; client: Client }): VNode {
  const list = useMemo(() => new SessionList(client.chi), [client]);
  useEffect(() => list.start(), [list]);
  useEffect(() => notifyOfNeeds(list), [list]);
  useEffect(() => client.outbox.run(), [client]);
  const { sessionId, place = "", view } = useRoute();
  const wide = useIsWideScreen();
  const Page = PAGES.get(place);
  const listOnly = !wide && !sessionId && !Page;
  const Main = Page ?? NewSession;

  return (
    <OutboxContext.Provider value={client.outbox}>
      <div class="workspace">
        <Title list={list} sessionId={sessionId} />
        {(wide || listOnly) && (
          <Sidebar {...{ account, client, list, sessionId }} alone={listOnly} />
        )}
        {sessionId && <SessionPage key={sessionId} id={sessionId} {...{ client, list, view }} />}
        {!sessionId && !listOnly && <Main client={client} list={list} />}
        <NarrowerSignIn account={account} />
        <OutboxTray />
      </div>
    </OutboxContext.Provider>
  );
}

export function App({ account }: { account: Account }): VNode | null {
  const { checking, client, problem } = useObserved(account);
  if (client) return <SignedInApp account={account} client={client} />;
  return checking ? null : <SignIn account={account} problem={problem} />;
}
