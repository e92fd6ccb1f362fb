import { relative } from "node:path";
import { TimeLimit } from "../base/cpu-limit.ts";
import { Refusal } from "../contract/refusal.ts";
import { repoOf } from "../workspace/repository.ts";
import { ApprovalStore, hashOf } from "./approval-store.ts";
import { decide, shortened } from "./decide.ts";
import { describe } from "./describe.ts";
import { Disk } from "./disk.ts";
import { isSmall } from "./rules/model-match.ts";
import type { Rule } from "./rules/rule.ts";
import { isDisabledBy, RuleBook, whyOff } from "./rules/rule-book.ts";
import { toolSlips } from "./rules/tool-names.ts";
import { Scene } from "./scene.ts";
import type {
  Approval,
  GuardedCall,
  GuardrailOptions,
  Judgement,
  ModelNames,
  RuleInfo,
  SessionInfo,
  StoredScope,
} from "./types.ts";
import { collectVotes, type Vote } from "./votes.ts";

/** What makes two calls the same: the command and where in the work tree it runs, else the files, else the arguments. */
function identify({ call, disk, repo }: Scene): NonNullable<Approval["call"]> {
  const { command, cwd = call.dir, reads = [], writes = [] } = call.effects;
  const named = (path: string): string => {
    const real = disk.real(path);
    const inside = relative(repo.root, real);
    return inside.startsWith("..") ? real : inside;
  };
  const paths = [...reads, ...writes].map(named);
  const text = command ?? (paths.join(" ") || JSON.stringify(call.arguments));
  const content =
    command === undefined && paths.length === 0
      ? call.arguments
      : [command, paths, call.arguments.env];
  return {
    text: shortened(`${call.tool} ${text}`),
    hash: hashOf([call.tool, command && named(cwd), content]),
  };
}

function holdsIn({ scope, place }: Approval, sessionId: string | undefined, repo: string): boolean {
  return place === (scope === "session" ? sessionId : repo);
}

function slipsIn(rules: readonly Rule[], tools: readonly string[]): string[] {
  return rules.flatMap((rule) =>
    rule.tools
      ? toolSlips(rule.tools, tools).map((slip) => `The guardrail rule ${rule.id} ${slip}`)
      : [],
  );
}

/** Judges tool calls. It keeps nothing of any one session, so a process needs only one for each environment. */
export class Guardrails {
  private readonly book: RuleBook;
  private readonly store: ApprovalStore;
  private readonly limit = new TimeLimit();

  constructor(private readonly options: GuardrailOptions) {
    this.book = new RuleBook(options);
    this.store = new ApprovalStore(options.paths.state);
  }

  /** Runs nothing and changes nothing. Given the session's `tools`, an `allow` comes with any `slips`. */
  async judge(call: GuardedCall, tools?: readonly string[]): Promise<Judgement> {
    const settings = this.options.config().guardrails;
    const { rules, mistakes } = this.book.current(settings);
    const [mistake] = settings.enabled ? mistakes : [];
    if (mistake) {
      const reason = `${mistake.text}. Every tool call is denied until that is fixed`;
      const denial = { verdict: "deny", rule: "broken-rule", reason } as const;
      const parts = [{ text: shortened(call.effects.command ?? call.tool), ...denial }];
      return { ...denial, source: mistake.source, scopes: [], personOnly: false, parts };
    }
    const scene = new Scene(call, this.options);
    const active = rules.filter((rule) => !whyOff(rule, settings, call));
    const { acts, votes } = collectVotes(active, scene, this.limit);
    const judgement = decide(acts, votes, votes.length > 0 ? this.approvedIn(scene) : () => false);
    const scopes = judgement.scopes.filter((scope) => scope !== "session" || call.sessionId);
    return {
      ...judgement,
      scopes,
      ...(tools && judgement.verdict === "allow" && { slips: slipsIn(rules, tools) }),
    };
  }

  /**
   * Stores a person's answer to an ask. `session` and `repo` cover this call, for the rules that ask about it now.
   * `rule` covers the one rule that the judgement names, so judging the same call again may ask for another.
   */
  async approve(call: GuardedCall, judgement: Judgement, scope: StoredScope): Promise<void> {
    const scene = new Scene(call, this.options);
    const place = scope === "session" ? call.sessionId : scene.repo.common;
    const { rule: id, source } = judgement;
    if (
      judgement.verdict !== "ask" ||
      !judgement.scopes.includes(scope) ||
      !place ||
      !id ||
      !source
    ) {
      throw new Refusal("invalid_request", `This call cannot be approved with the scope ${scope}.`);
    }
    if (scope === "rule") return this.store.add({ scope, place, rules: [{ id, source }] });
    const settings = this.options.config().guardrails;
    const active = this.book
      .current(settings)
      .rules.filter((rule) => !whyOff(rule, settings, call));
    const asking = new Set(collectVotes(active, scene, this.limit).votes.map(({ rule }) => rule));
    const rules = [...asking].map((rule) => ({ id: rule.id, source: rule.source }));
    return this.store.add({ scope, place, rules, call: identify(scene) });
  }

  rules(names: ModelNames = {}): RuleInfo[] {
    const settings = this.options.config().guardrails;
    return this.book.current(settings).rules.map((rule) => {
      const { id, source, verdict, reason, personOnly = false } = rule;
      const scopes = verdict === "ask" ? [...rule.scopes] : [];
      return {
        id,
        source,
        verdict,
        reason,
        scopes,
        personOnly,
        off: whyOff(rule, settings, names),
      };
    });
  }

  /** The rules that do not parse, each with its file and line. */
  mistakes(): string[] {
    return this.book.current(this.options.config().guardrails).mistakes.map(({ text }) => text);
  }

  /** A sentence for each rule whose `tool` looks like a slip for one of `tools`, and so guards nothing. */
  slips(tools: readonly string[]): string[] {
    return slipsIn(this.book.current(this.options.config().guardrails).rules, tools);
  }

  approvals(): Approval[] {
    return this.store.read().approvals;
  }

  /** False when there is no such approval. */
  revoke(id: string): Promise<boolean> {
    return this.store.remove(id);
  }

  /** The text of `/guardrails`. */
  describe({ dir, sessionId, model, alias, delegate }: SessionInfo): string {
    const settings = this.options.config().guardrails;
    const { rules, mistakes } = this.book.current(settings);
    const { approvals, damaged } = this.store.read();
    const { common } = repoOf(dir, new Disk());
    const here = approvals.filter((approval) => holdsIn(approval, sessionId, common));
    const size = model
      ? ` ${model} is ${isSmall(model, settings.small_models) ? "a" : "not a"} small model.`
      : "";
    const idle = settings.disable.filter(
      (entry) => !rules.some((rule) => isDisabledBy(entry, rule)),
    );
    return describe({
      heading: settings.enabled
        ? `Guardrails are on, in ${settings.mode} mode.${size}`
        : "Guardrails are off, but for the core rules.",
      warnings: [
        ...mistakes.map(
          ({ text }) =>
            `${settings.enabled ? "Every tool call is denied until this is fixed" : "Mistake"}: ${text}`,
        ),
        ...idle.map(
          (entry) => `guardrails.disable names ${entry}, which is no rule that can be disabled.`,
        ),
        ...(damaged
          ? [`${this.store.file} is damaged and approves nothing. The next approval sets it aside.`]
          : []),
      ],
      rules: this.rules({ model, alias }).map((rule) =>
        rule.id === "child-boundary" && rule.source === "core" && !delegate
          ? { ...rule, off: "delegates only" }
          : rule,
      ),
      approvals: here,
      elsewhere: approvals.length - here.length,
    });
  }

  private approvedIn(scene: Scene): (vote: Vote) => boolean {
    const here = this.approvals().filter((approval) =>
      holdsIn(approval, scene.call.sessionId, scene.repo.common),
    );
    const hash = here.length > 0 ? identify(scene).hash : undefined;
    const fitting = here.filter(({ scope, call }) => scope === "rule" || call?.hash === hash);
    return ({ rule }) =>
      fitting.some(
        ({ scope, rules }) =>
          rule.scopes.includes(scope) &&
          rules.some(({ id, source }) => id === rule.id && source === rule.source),
      );
  }
}
