// The web page. Its addresses are relative, so that it works behind a path prefix.
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

const page = (file) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<title>chi</title>
<link rel="icon" href="web/${file(".svg")}">
<link rel="stylesheet" href="web/${file(".css")}">
<script type="module" src="web/${file(".js")}"></script>
<body><noscript>chi's web page needs JavaScript.</noscript></body>
</html>
`;

export async function addWebPage(out) {
  const { metafile } = await build({
    entryPoints: ["api/web/main.tsx", "api/web/styles/page.css", "api/web/icon.svg"],
    entryNames: "[name]-[hash]",
    outdir: `${out}/web`,
    loader: { ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome111", "firefox121", "safari16.4"],
    legalComments: "eof",
    metafile: true,
    logLevel: "warning",
  });
  const file = (ending) =>
    basename(Object.keys(metafile.outputs).find((path) => path.endsWith(ending)));
  writeFileSync(`${out}/web/index.html`, page(file));
  return Object.keys(metafile.inputs);
}
