// Commands that do lasting things beyond the machine's files, known by their programs and words.

import type { Action, SimpleCommand } from "../action.ts";
import { Options } from "../shell/options.ts";

const COMPOSE_OPTIONS = "-f --file -p --project-name --project-directory --env-file --profile";

/** The options whose value is a word of its own, and so is no subcommand. */
const VALUE_OPTIONS: Readonly<Record<string, string>> = {
  npm: "-w --workspace --prefix --registry",
  pnpm: "-F --filter -C --dir",
  yarn: "--cwd",
  docker: `${COMPOSE_OPTIONS} -c --context -H --host`,
  podman: COMPOSE_OPTIONS,
  "docker-compose": COMPOSE_OPTIONS,
  "podman-compose": COMPOSE_OPTIONS,
  aws: "--profile --region --endpoint-url",
  gh: "-R --repo -X --method",
  kubectl: "-n --namespace --context --kubeconfig",
  helm: "-n --namespace --kube-context --kubeconfig",
};

/** A dry run that nothing later takes back, or a `--help` that cannot be another option's value. */
function isRehearsal(args: readonly string[]): boolean {
  const dryRun = args.findLast((arg) => /^--(no-)?dry-run/.test(arg)) ?? "";
  if (/^--dry-run(=(client|server|true))?$/.test(dryRun)) return true;

  const options = args.filter((arg) => arg.startsWith("-"));
  return options.length > 0 && options.every((option) => option === "--help");
}

/** A pattern for a command's first words, each with a space after it, and any further test. */
type CommandPattern = [
  words: RegExp,
  also?: (options: Options, args: readonly string[]) => boolean,
];

function matchesAnyCommand(patterns: CommandPattern[]): (action: Action) => boolean {
  return ({ command }) => {
    if (!command) return false;

    const [program = "", ...args] = getCommandWords(command);
    if (isRehearsal(args)) return false;

    const valued = Object.hasOwn(VALUE_OPTIONS, program) ? VALUE_OPTIONS[program] : "";
    const options = new Options(args, valued);
    const words = `${[program, ...options.operands.slice(0, 4)].join(" ")} `;
    return patterns.some(
      ([pattern, also]) => pattern.test(words) && (also?.(options, args) ?? true),
    );
  };
}

/** `python -m twine` counts as `twine`. */
function getCommandWords({ program, args }: SimpleCommand): string[] {
  const runsModule = /^python[\d.]*$/.test(program) && args[0] === "-m";
  return runsModule ? args.slice(1) : [program, ...args];
}

/** Whether it publishes, merges or deletes something that others use. */
export const publishes = matchesAnyCommand([
  [/^(npm|pnpm|bun|cargo|poetry|uv|lerna|changeset) (un)?publish /],
  [/^yarn (workspace \S+ )?(npm )?(un)?publish /],
  [/^((gem|docker|podman) (image |compose )?push|twine upload) /],
  [/^docker (buildx )?(build|bake) /, (options) => options.has("--push")],
  [/^gh (pr merge|release (create|delete)|repo delete) /],
  [
    /^gh api /,
    (options) => options.values("-X --method").some((method) => /^delete$/i.test(method)),
  ],
]);

/** Whether it destroys servers, clusters or their data. */
export const destroysInfrastructure = matchesAnyCommand([
  [/^(terraform|tofu|terragrunt|pulumi|cdk) destroy /],

  [/^(terraform|tofu) apply /, (_, args) => args.some((arg) => /^--?destroy$/.test(arg))],
  [/^kubectl delete (ns|namespaces?|pvc?|persistentvolume\w*|nodes?|crds?)[ /]/],
  [/^kubectl delete /, (options) => options.has("--all")],
  [/^helm (uninstall|delete) /],
  [/^(docker|podman) volume (prune|rm|remove) /],
  [/^(docker|podman)[ -]compose down /, (options) => options.has("-v --volumes")],
  [/^podman system reset /],
  [/^(vagrant destroy|minikube delete|heroku (apps:)?destroy|fly(ctl)? (apps|volumes?) destroy) /],
  [/^aws (rds delete-db-(instance|cluster)|dynamodb delete-table|ec2 terminate-instances) /],
  [/^aws (cloudformation delete-stack|s3 rb) /],
  [/^aws s3 rm /, (options) => options.has("--recursive") && !options.has("--dryrun")],
  [/^gcloud (projects|(sql|compute) instances|sql databases|container clusters) delete /],
  [/^az group delete /],
  [/^(docker|podman) system prune /, (_, args) => args.includes("--volumes")],
]);

/** Whether it ends all of the user's processes, or those with a name that chi's have too. */
export function killsWidely({ command }: Action): boolean {
  if (command?.program === "kill") return command.args.slice(1).includes("-1");
  if (command?.program !== "pkill" && command?.program !== "killall") return false;

  const withoutSignal = command.args.filter((arg) => !/^-(\d+|[A-Z]{3,})$/.test(arg));
  const options = new Options(withoutSignal, "-u -U -s --signal -P -g");
  if (options.has("-P -g")) return false;

  const names = options.operands;
  return names.length === 0 || names.some((name) => /^(node(js)?|chi|\.\*?)$/.test(name));
}
