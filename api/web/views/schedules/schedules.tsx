import type { Chi, Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../../content/icon.tsx";
import { Problem } from "../../content/problem.tsx";
import { type Client, hasScope } from "../../state/account.ts";
import { NEW_SCHEDULE_LINK } from "../../state/route.ts";
import { useLoaded } from "../../state/use-loaded.ts";
import { Pane } from "../pane.tsx";
import { TopBar } from "../top-bar.tsx";
import { ScheduleCard } from "./schedule-card.tsx";

/** No stream tells of schedules, so a page that is in view asks again this often. */
const POLL_MS = 5000;

async function fetchSchedules(chi: Chi, signal: AbortSignal): Promise<Schemas["Schedule"][]> {
  const schedules: Schemas["Schedule"][] = [];
  const input = { query: { limit: 1000 }, signal, patience: Infinity };
  for await (const schedule of chi.list("/v1/schedules", input)) schedules.push(schedule);
  return schedules;
}

export function SchedulesPage({ client }: { client: Client }): VNode {
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((count) => count + 1);
  const loaded = useLoaded((signal) => fetchSchedules(client.chi, signal), [round]);

  // Counted from the last answer, so that a slow one is not given up for the next request.
  useEffect(() => {
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      refresh();
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [loaded]);

  return (
    <main class="page">
      <TopBar title="Schedules">
        {hasScope(client, "send") && (
          <a class="button" href={NEW_SCHEDULE_LINK}>
            <Icon name="plus" /> New schedule
          </a>
        )}
      </TopBar>
      <Pane label="Schedules">
        <Problem text={loaded.error} />
        {loaded.value?.length === 0 && (
          <p class="empty">No schedules yet. A schedule runs a job at the times that you set.</p>
        )}
        {loaded.value?.map((schedule) => (
          <ScheduleCard key={schedule.id} client={client} schedule={schedule} onChange={refresh} />
        ))}
      </Pane>
    </main>
  );
}
