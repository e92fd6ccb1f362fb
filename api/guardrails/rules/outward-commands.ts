// Commands that do lasting things beyond the machine's files, known by their programs and words.
import type { Act } from "../act.ts";
import { Options } from "../shell/options.ts";

/** The options whose value is a word of its own, and so is no subcommand. */
const VALUE_OPTIONS: Readonly<Record<string, string>> = {
  npm: "-w --workspace --prefix --registry",
  pnpm: "-F --filter -C --dir",
  yarn: "--cwd",
  docker: "-f --file -p --project-name -c --context -H --host",
  gh: "-R --repo -X --method",
  kubectl: "-n --namespace --context --kubeconfig",
  helm: "-n --namespace --kube-context --kubeconfig",
};

/** A dry run that nothing later takes back, or a `--help` that cannot be another option's value. */
function onlyPretends(args: readonly string[]): boolean {
  const last = args.findLast((arg) => /^--(no-)?dry-run/.test(arg)) ?? "";
  return (
    /^--dry-run(=(client|server|true))?$/.test(last) ||
    (args.every((arg) => arg === "--help" || !arg.startsWith("-")) && args.includes("--help"))
  );
}

type Form = [words: RegExp, also?: (options: Options, args: readonly string[]) => boolean];

function anyForm(forms: Form[]): (act: Act) => boolean {
  return ({ command }) => {
    if (!command) return false;
    const asModule = /^python[\d.]*$/.test(command.program) && command.args[0] === "-m";
    const [program = "", ...args] = asModule
      ? command.args.slice(1)
      : [command.program, ...command.args];
    const options = new Options(
      args,
      Object.hasOwn(VALUE_OPTIONS, program) ? VALUE_OPTIONS[program] : "",
    );
    const words = `${[program, ...options.operands.slice(0, 4)].join(" ")} `;
    return (
      forms.some(([form, also]) => form.test(words) && (also?.(options, args) ?? true)) &&
      !onlyPretends(args)
    );
  };
}

export const publishes = anyForm([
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

export const destroysInfrastructure = anyForm([
  [/^(terraform|tofu|terragrunt|pulumi|cdk) destroy /],

  [/^(terraform|tofu) apply /, (_, args) => args.some((arg) => /^--?destroy$/.test(arg))],
  [/^kubectl delete (ns|namespaces?|pvc?|persistentvolume\w*|nodes?|crds?)[ /]/],
  [/^kubectl delete /, (options) => options.has("--all")],
  [/^helm (uninstall|delete) /],
  [/^(docker|podman) volume prune /],
  [/^(docker|podman) system prune /, (_, args) => args.includes("--volumes")],
]);

/** `kill -1` as a target is every process of the user's, and a name such as node is chi's own too. */
export function killsWidely({ command }: Act): boolean {
  if (command?.program === "kill") return command.args.slice(1).includes("-1");
  if (command?.program !== "pkill" && command?.program !== "killall") return false;
  const names = new Options(
    command.args.filter((arg) => !/^-(\d+|[A-Z]{3,})$/.test(arg)),
    "-u -U -s --signal -P -g",
  );
  return names.has("-P -g")
    ? false
    : names.operands.length === 0 ||
        names.operands.some((name) => /^(node(js)?|chi|\.\*?)$/.test(name));
}
