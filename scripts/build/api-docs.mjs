// The contract and the page that shows it. Its addresses are relative, so that it works behind a path prefix.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { parse } from "yaml";

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>chi API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="contract"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/show.js"></script>
</html>
`;

const SHOW = `fetch("openapi.json").then((response) => response.json()).then((spec) => {
  spec.servers = [{ url: new URL(".", location.href).href.slice(0, -1) }];
  SwaggerUIBundle({ spec, dom_id: "#contract", validatorUrl: null, deepLinking: true });
});
`;

export function addDocs(out) {
  const folder = `${out}/docs`;
  mkdirSync(folder);
  for (const name of [
    "swagger-ui.css",
    "swagger-ui-bundle.js",
    "swagger-ui-bundle.js.LICENSE.txt",
  ]) {
    copyFileSync(`node_modules/swagger-ui-dist/${name}`, `${folder}/${name}`);
  }
  copyFileSync("openapi.yaml", `${folder}/openapi.yaml`);
  writeFileSync(
    `${folder}/openapi.json`,
    JSON.stringify(parse(readFileSync("openapi.yaml", "utf8"))),
  );
  writeFileSync(`${folder}/index.html`, PAGE);
  writeFileSync(`${folder}/show.js`, SHOW);
  return ["node_modules/swagger-ui-dist"];
}
