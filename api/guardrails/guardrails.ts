import { CpuLimit } from "../base/cpu-limit.ts";
import { Refusal } from "../contract/refusal.ts";
import { repoOf } from "../workspace/repository.ts";
import { ApprovalStore, holdsIn, identifyCall, selectApprovalsFor } from "./approval-store.ts";
import { CallContext } from "./call-context.ts";
import { decide, denyForMistake } from "./decide.ts";
import { Disk } from "./disk.ts";
import { matchRules } from "./match-rules.ts";
import { formatOverview } from "./overview.ts";
import type { GuardrailSettings, Rule } from "./rules/rule.ts";
import { findDisabledReason, RuleBook } from "./rules/rule-book.ts";
import { findToolTypos } from "./rules/tool-names.ts";
import type {
  GuardedCall,
  GuardrailOptions,
  Judgement,
  ModelNames,
  RuleInfo,
  SessionInfo,
  StoredApproval,
  StoredScope,
} from "./types.ts";

/**
 * Judges tool calls. It keeps nothing of any session, so one serves all that share an environment.
 */
export class Guardrails {
  private readonly book: RuleBook;
  private readonly store: ApprovalStore;
  private readonly limit = new CpuLimit();

  constructor(private readonly options: GuardrailOptions) {
    this.book = new RuleBook(options);
    this.store = new ApprovalStore(options.paths.state);
  }

  /**
   * Returns the verdict on a call. It runs nothing and changes nothing.
   * Given the session's `tools`, an `allow` also warns of rules that seem to misspell one.
   */
  async judge(call: GuardedCall, tools?: readonly string[]): Promise<Judgement> {
    const { settings } = this;
    const { rules, mistakes } = this.book.current(settings);
    if (settings.enabled && mistakes[0]) return denyForMistake(call, mistakes[0]);

    const context = new CallContext(call, this.options);
    const { actions, matches } = matchRules(
      selectActive(rules, settings, call),
      context,
      this.limit,
    );
    const approvals = matches.length > 0 ? selectApprovalsFor(context, this.approvals()) : [];
    const judgement = decide(actions, matches, approvals);

    if (!call.sessionId) judgement.scopes = judgement.scopes.filter((scope) => scope !== "session");
    if (tools && judgement.verdict === "allow") judgement.typos = findTyposInRules(rules, tools);
    return judgement;
  }

  /**
   * Stores a person's approval. `session` and `repo` cover this call, for the rules that ask about
   * it. `rule` covers only the rule that the judgement names, so the same call may ask again for
   * another. Throws if the judgement did not offer the scope.
   */
  async approve(call: GuardedCall, judgement: Judgement, scope: StoredScope): Promise<void> {
    const context = new CallContext(call, this.options);
    const place = scope === "session" ? call.sessionId : context.repo.common;
    const { rule: id, source } = judgement;

    const wasOffered = judgement.verdict === "ask" && judgement.scopes.includes(scope);
    if (!wasOffered || !place || !id || !source) {
      throw new Refusal("invalid_request", `This call cannot be approved with the scope ${scope}.`);
    }
    if (scope === "rule") return this.store.add({ scope, place, rules: [{ id, source }] });

    const { settings } = this;
    const active = selectActive(this.book.current(settings).rules, settings, call);
    const { matches } = matchRules(active, context, this.limit);
    const asking = new Set(matches.map(({ rule }) => rule));
    const rules = [...asking].map((rule) => ({ id: rule.id, source: rule.source }));
    return this.store.add({ scope, place, rules, call: identifyCall(context) });
  }

  /** Lists every rule, and says of each whether it applies to this model. */
  rules(names: ModelNames = {}): RuleInfo[] {
    const { settings } = this;

    return this.book.current(settings).rules.map((rule) => ({
      id: rule.id,
      source: rule.source,
      verdict: rule.verdict,
      reason: rule.reason,
      scopes: rule.verdict === "ask" ? [...rule.scopes] : [],
      personOnly: rule.personOnly ?? false,
      off: findDisabledReason(rule, settings, names),
    }));
  }

  /** Describes the rules that do not parse, each with its file and line. */
  mistakes(): string[] {
    return this.book.current(this.settings).mistakes.map(({ text }) => text);
  }

  /**
   * Returns a warning for each rule that seems to misspell one of `tools`, and so guards nothing.
   */
  findTypos(tools: readonly string[]): string[] {
    return findTyposInRules(this.book.current(this.settings).rules, tools);
  }

  /** Lists the stored approvals of all sessions and repositories. */
  approvals(): StoredApproval[] {
    return this.store.read().approvals;
  }

  /** Removes a stored approval. Returns false when there is none with this id. */
  revoke(id: string): Promise<boolean> {
    return this.store.remove(id);
  }

  /** Returns the text of `/guardrails`. */
  describe(session: SessionInfo): string {
    const { settings } = this;
    const { approvals, damaged } = this.store.read();
    const { common } = repoOf(session.dir, new Disk());
    const here = approvals.filter((approval) => holdsIn(approval, session.sessionId, common));

    return formatOverview({
      session,
      settings,
      loaded: this.book.current(settings),
      rules: this.rules(session),
      approvals: here,
      approvalsElsewhere: approvals.length - here.length,
      damagedFile: damaged ? this.store.file : undefined,
    });
  }

  private get settings(): GuardrailSettings {
    return this.options.config().guardrails;
  }
}

function selectActive(rules: Rule[], settings: GuardrailSettings, names: ModelNames): Rule[] {
  return rules.filter((rule) => !findDisabledReason(rule, settings, names));
}

function findTyposInRules(rules: readonly Rule[], tools: readonly string[]): string[] {
  return rules.flatMap((rule) => {
    const typos = rule.tools ? findToolTypos(rule.tools, tools) : [];
    return typos.map((typo) => `The guardrail rule ${rule.id} ${typo}`);
  });
}
