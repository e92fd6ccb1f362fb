// Signing out ends the browser's token, and with it the schedules that were made here.
import type { Chi } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Account } from "../state/account.ts";
import { Dialog } from "./dialog.tsx";

interface SignOutProps {
  account: Account;
  chi: Chi;
  /** Runs an action, and shows its error. */
  run(action: () => Promise<void>): void;
}

/** Returns the names of the enabled schedules that have this client's token. */
async function listOwnSchedules(chi: Chi): Promise<string[]> {
  const { token } = await chi.call("get", "/v1/info");
  const names: string[] = [];

  for await (const schedule of chi.list("/v1/schedules")) {
    if (schedule.enabled && schedule.token === token) names.push(schedule.name);
  }
  return names;
}

export function SignOut({ account, chi, run }: SignOutProps): VNode {
  const [schedules, setSchedules] = useState<string[]>([]);

  const askOrSignOut = async (): Promise<void> => {
    const own = await listOwnSchedules(chi);
    if (own.length > 0) setSchedules(own);
    else await account.signOut();
  };
  const confirm = (): void => {
    setSchedules([]);
    run(() => account.signOut());
  };

  return (
    <>
      <button type="button" class="quiet" onClick={() => run(askOrSignOut)}>
        Sign out
      </button>
      {schedules.length > 0 && (
        <Dialog title="Sign out" onClose={() => setSchedules([])}>
          <p>
            These schedules were made in this browser, and end for good when it signs out:{" "}
            {schedules.join(", ")}.
          </p>
          <button type="button" class="button" onClick={confirm}>
            Sign out and end them
          </button>
        </Dialog>
      )}
    </>
  );
}
