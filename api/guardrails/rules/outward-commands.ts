// Commands that do lasting things beyond the machine's files, known by their programs and words.
import type { Act, SimpleCommand } from "../act.ts";
import { Options } from "../shell/options.ts";

/** Those of the programs below whose value is a word of its own, and so is no subcommand. */
const VALUE_OPTIONS =
  "-w --workspace -F --filter -C --cwd --dir --prefix --registry -R --repo -n --namespace --context --kubeconfig -X --method";

/** `python -m twine` counts as twine. */
function wordsOf({ program, args }: SimpleCommand): string {
  const [name = "", ...rest] = /^python[\d.]*$/.test(program) && args[0] === "-m" ? args.slice(1) : [program, ...args];
  return `${[name, ...new Options(rest, VALUE_OPTIONS).operands.slice(0, 4)].join(" ")} `;
}

type Form = [words: RegExp, also?: (options: Options) => boolean];

function anyOf(forms: Form[]): (act: Act) => boolean {
  return ({ command }) => {
    if (!command || command.args.some((arg) => /^--(dry-run(=(client|server|true))?|help)$/.test(arg))) return false;
    const words = wordsOf(command);
    return forms.some(([form, also]) => form.test(words) && (also?.(new Options(command.args, VALUE_OPTIONS)) ?? true));
  };
}

export const publishes = anyOf([
  [/^(npm|pnpm|bun|cargo|poetry|uv|lerna|changeset) (un)?publish /],
  [/^yarn (workspace \S+ )?(npm )?publish /],
  [/^((gem|docker|podman) (image |compose )?push|twine upload) /],
  [/^docker (buildx )?(build|bake) /, (options) => options.has("--push")],
  [/^gh (pr merge|release (create|delete)|repo delete) /],
  [/^gh api /, (options) => options.values("-X --method").some((method) => /^delete$/i.test(method))],
]);

export const destroysInfrastructure = anyOf([
  [/^(terraform|tofu|terragrunt|pulumi|cdk) destroy /],

  [/^kubectl delete (ns|namespaces?|pvc?|persistentvolume\w*|nodes?|crds?)[ /]/],
  [/^kubectl delete /, (options) => options.has("--all")],
  [/^helm (uninstall|delete) /],
  [/^(docker|podman) volume prune /],
  [/^(docker|podman) system prune /, (options) => options.has("--volumes")],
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
    : names.operands.length === 0 || names.operands.some((name) => /^(node(js)?|chi|\.\*?)$/.test(name));
}
