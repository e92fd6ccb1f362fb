/** What every esbuild run for Node shares. */
export const OUTPUT_OPTIONS = {
  platform: "node",
  target: "node20",
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 400,
  legalComments: "eof",
  logLevel: "warning",
};

export const BUNDLE_OPTIONS = {
  ...OUTPUT_OPTIONS,
  bundle: true,
  metafile: true,
  // Native code and the packages that carry it are installed, not bundled.
  external: ["sharp", "heic-decode", "@vscode/ripgrep", "koffi"],
};
