// The log is the source of every stream, export, webhook and request to the model, so what is
// masked on its way into the log is masked in all of those.
import type { SecretMask } from "../base/secret-mask.ts";
import type { EventDraft } from "../contract/events.ts";
import type { Message } from "../contract/messages.ts";
import type { Question } from "../contract/questions.ts";

/**
 * Masks chi's secrets in whatever an event holds from tools, commands, files and plugins. What the
 * person and the model wrote stays as it is. `getMask` is called only if there is such text.
 */
export function maskEvent(event: EventDraft, getMask: () => SecretMask): EventDraft {
  switch (event.type) {
    case "tool.finished":
      return { ...event, message: maskMessage(event.message, getMask()) };

    case "message.added":
    case "message.queued":
    case "turn.queued":
      if (event.message.kind === undefined || event.message.kind === "steer") return event;
      return { ...event, message: maskMessage(event.message, getMask()) };

    case "question.asked":
      return { ...event, question: maskQuestion(event.question, getMask()) };

    case "question.denied":
      return { ...event, denial: { ...event.denial, text: getMask().maskText(event.denial.text) } };

    case "check.finished":
      return {
        ...event,
        check: { ...event.check, output: getMask().maskText(event.check.output) },
      };

    case "turn.ended": {
      if (event.status === "answered") return event;

      const mask = getMask();
      const { text, detail } = event;
      return {
        ...event,
        text: text && mask.maskText(text),
        detail: detail && mask.maskText(detail),
      };
    }

    case "context.prepared":
      return { ...event, system: getMask().maskText(event.system) };

    case "notice":
      return { ...event, text: getMask().maskText(event.text) };

    case "card":
      return { ...event, card: { ...event.card, body: getMask().maskText(event.card.body) } };

    default:
      return event;
  }
}

function maskMessage(message: Message, mask: SecretMask): Message {
  const masked = { ...message, text: mask.maskText(message.text) };
  if (message.diff) masked.diff = mask.maskText(message.diff);
  return masked;
}

/** An approval shows the diff that a call would make, with the lines around it. */
function maskQuestion(question: Question, mask: SecretMask): Question {
  const masked = { ...question, text: mask.maskText(question.text) };

  const { approval } = question;
  if (approval?.preview) {
    masked.approval = { ...approval, preview: mask.maskText(approval.preview) };
  }
  return masked;
}
