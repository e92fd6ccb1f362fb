import type { Chi } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { encode } from "uqr";
import { CopyButton } from "../content/copy-button.tsx";
import { Problem } from "../content/problem.tsx";
import { isLoopback, PAGE_URL } from "../state/page-url.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { Dialog } from "./dialog.tsx";

function QrCode({ text }: { text: string }): VNode {
  const { size, data } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );

  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The link as a QR code">
      <path d={squares.join("")} />
    </svg>
  );
}

const SCOPES = [
  ["admin", "everything, such as deleting sessions and adding devices"],
  ["approve", "sending messages and allowing commands, but not deleting"],
  ["send", "sending messages, but not allowing commands that ask"],
  ["read", "reading every session, and nothing else"],
] as const;

function LoopbackAdvice(): VNode {
  return (
    <div class="card warn">
      <p>This address works only on this machine, so the link suits another browser here.</p>
      <p>
        For a phone, start the server again with <code>chi serve --host 0.0.0.0</code>, which prints
        a QR code. Add <code>--tls-cert</code> and <code>--tls-key</code> unless you trust the
        network. If a proxy or a tunnel already leads to chi, open this page at that address
        instead.
      </p>
    </div>
  );
}

export function AnotherDevice({ chi, onClose }: { chi: Chi; onClose(): void }): VNode {
  const [place, setPlace] = useState(0);
  const [scope, rights] = SCOPES[place] ?? SCOPES[0];
  const { value, error } = useLoaded(
    async (signal) => ({
      scope,
      ...(await chi.call("post", "/v1/sign-in/codes", { body: { scope }, signal })),
    }),
    [chi, scope],
  );
  // The link for the scope that was chosen before is not shown under this one's name.
  const code = value?.scope === scope ? value : undefined;
  const link = code && `${PAGE_URL}#code=${code.code}`;

  return (
    <Dialog title="Sign in another device" onClose={onClose}>
      <label>
        Scope
        <select onChange={(event) => setPlace(event.currentTarget.selectedIndex)}>
          {SCOPES.map(([name]) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <p>
        Whoever opens the link gets <code>{scope}</code>: {rights}.
      </p>
      <Problem text={error} />
      {link && (
        <>
          {!isLoopback() && <QrCode text={link} />}
          <div class="code">
            <div class="code-head">
              <span>link</span>
              <CopyButton text={link} label="Copy the link" />
            </div>
            <p class="output">{link}</p>
          </div>
          <p class="muted">
            It works once, until{" "}
            {new Date(code.expires_at).toLocaleTimeString(undefined, { timeStyle: "short" })}.
          </p>
        </>
      )}
      {isLoopback() && <LoopbackAdvice />}
    </Dialog>
  );
}
