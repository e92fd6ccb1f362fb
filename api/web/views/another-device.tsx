import type { Chi } from "chi-sdk";
import type { VNode } from "preact";
import { encode } from "uqr";
import { CopyButton } from "../content/copy-button.tsx";
import { Problem } from "../content/output.tsx";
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

export function AnotherDevice({ chi, onClose }: { chi: Chi; onClose(): void }): VNode {
  const { value, error } = useLoaded(
    (signal) => chi.call("post", "/v1/sign-in/codes", { signal }),
    [chi],
  );
  const link = value && `${PAGE_URL}#code=${value.code}`;
  const local = isLoopback();

  return (
    <Dialog title="Sign in another device" onClose={onClose}>
      <Problem text={error} />
      {link && (
        <>
          {!local && <QrCode text={link} />}
          <div class="code">
            <div class="code-head">
              <span>link</span>
              <CopyButton text={link} label="Copy the link" />
            </div>
            <p class="output">{link}</p>
          </div>
          <p class="muted">
            It works once, until{" "}
            {new Date(value.expires_at).toLocaleTimeString(undefined, { timeStyle: "short" })}.
            {local &&
              " This address reaches only this machine: for a phone, put the server's own in its place."}
          </p>
        </>
      )}
    </Dialog>
  );
}
