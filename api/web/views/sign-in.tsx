import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/problem.tsx";
import type { Account } from "../state/account.ts";
import { useAction } from "../state/use-action.ts";

export function SignIn({
  account,
  problem,
}: {
  account: Account;
  problem: string | undefined;
}): VNode {
  const [secret, setSecret] = useState("");
  const attempt = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    attempt.run(() => account.signIn(secret));
  };

  return (
    <main class="sign-in">
      <form onSubmit={submit}>
        <Icon name="logo" />
        <h1>Sign in to chi</h1>
        <p class="muted">
          Open the link that <code>chi serve</code> or <code>chi token link</code> prints on the
          server, or paste a token.
        </p>
        <label>
          Token or sign-in link
          <input
            type="password"
            required
            autocomplete="off"
            onInput={(e) => setSecret(e.currentTarget.value)}
          />
        </label>
        <Problem text={attempt.error ?? problem} />
        <button type="submit" class="button primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
