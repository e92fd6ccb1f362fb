// The layers of docs/architecture.md, checked by `npm run layers`.

/** From the top down. A folder imports only from itself and from the rows below its own. */
const LAYERS = [
  ["http"],
  ["service", "gem/sessions"],
  ["worker"],
  ["features"],
  ["engine"],
  ["bundles"],
  ["guardrails", "memory"],
  ["tools"],
  ["images", "models"],
  ["workspace"],
  ["store"],
  ["session"],
  ["config"],
  ["gem/config"],
  ["contract"],
  ["base"],
];

const inFolders = (folders) => `^api/(${folders.join("|")})/`;

function forbid(name, from, to) {
  return { name, severity: "error", from, to };
}

const layerRules = LAYERS.slice(1).map((folders, index) => {
  const above = LAYERS.slice(0, index + 1).flat();
  return forbid("imports-point-down", { path: inFolders(folders) }, { path: inFolders(above) });
});

const CLIENTS = "^(cli|sdk|api/web)/";
const SERVER = { path: "^api/", pathNot: "^api/web/" };

module.exports = {
  forbidden: [
    ...layerRules,
    forbid("no-cycles", {}, { circular: true }),
    forbid(
      "every-folder-has-a-layer",
      {},
      { ...SERVER, pathNot: inFolders(["web", ...LAYERS.flat()]) },
    ),
    forbid(
      "clients-use-the-sdk",
      { path: CLIENTS, pathNot: "^cli/local\\.ts$" },
      // Whoever prints a command quotes it in the same way.
      { ...SERVER, pathNot: [SERVER.pathNot, "^api/base/shell-command\\.ts$"] },
    ),
    forbid("the-server-uses-no-client", SERVER, { path: CLIENTS }),
    forbid("the-sdk-stands-alone", { path: "^sdk/" }, { path: "^(cli|api|runtime)/" }),
    forbid("the-page-uses-no-cli", { path: "^api/web/" }, { path: "^cli/" }),
    forbid(
      "rules-are-pure",
      { path: inFolders(["session", "contract"]) },
      { path: "^(fs|net|http|child_process)\\b" },
    ),
  ],
  options: {
    tsConfig: { fileName: "tsconfig.json" },
    // Type imports count too.
    tsPreCompilationDeps: true,
    exclude: "node_modules",
  },
};
