import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { escapeHiddenCharacters, formatPath, formatPlural } from "../../content/format.ts";
import { type Comments, describeLine, formatReviewMessage } from "../../state/comments.ts";
import { getSessionLink } from "../../state/route.ts";
import { useOutbox } from "../../state/use-outbox.ts";
import { useStored } from "../../state/use-stored.ts";
import { Dialog } from "../dialog.tsx";
import { useSession } from "../session-context.ts";
import { CommentBox } from "./file-lines.tsx";

/** Every comment, also one whose line is no longer in the diff, for a last look. */
function CommentsDialog({ comments, onClose }: { comments: Comments; onClose(): void }): VNode {
  const { id } = useSession().path;
  const outbox = useOutbox();
  const [note, setNote] = useStored(`review note ${id}`, "");

  // From here on the outbox holds the text, and gives it to the composer if it is refused.
  const send = (): void => {
    const text = formatReviewMessage(comments.written, note);
    outbox.send({ sessionId: id, text, delivery: "queue", commands: false });
    comments.clear();
    setNote(() => "");
    location.hash = getSessionLink(id);
  };

  return (
    <Dialog title="Your review" onClose={onClose}>
      {comments.all.map((comment) => (
        <div key={JSON.stringify([comment.path, comment.line])} class="quoted-comment">
          <h3>
            {formatPath(comment.path)}, {describeLine(comment.line)}
          </h3>
          <code>{escapeHiddenCharacters(comment.line.text.trimEnd())}</code>
          <CommentBox comment={comment} comments={comments} />
        </div>
      ))}
      <label>
        Anything else (optional)
        <textarea rows={2} value={note} onInput={(e) => setNote(() => e.currentTarget.value)} />
      </label>
      <button
        type="button"
        class="button primary"
        disabled={comments.written.length === 0}
        onClick={send}
      >
        Send as one message
      </button>
    </Dialog>
  );
}

/** The bar under a diff. It is always there, so that the first comment moves nothing. */
export function SendComments({ comments }: { comments: Comments }): VNode {
  const [isOpen, setOpen] = useState(false);
  const count = comments.written.length;

  return (
    <div class="review-bar">
      <p class="muted">
        {count > 0 ? formatPlural(count, "comment") : "Choose a line to comment."}
      </p>
      <button
        type="button"
        class={count > 0 ? "button primary" : "button"}
        disabled={count === 0}
        onClick={() => setOpen(true)}
      >
        Finish review
      </button>
      {isOpen && <CommentsDialog comments={comments} onClose={() => setOpen(false)} />}
    </div>
  );
}
