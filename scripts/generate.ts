// Writes openapi.yaml from the contract, the SDK's types from openapi.yaml, and the server's route
// table from its handlers. With --check, it only compares.
import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";
import { stringify } from "yaml";
import { openApiDocument } from "../api/contract/document.ts";
import { readIfPresent } from "../api/store/durable.ts";
import { formatRouteTable } from "./route-table.ts";

const NOTICE = "Generated from api/contract by `npm run generate`. Do not edit.";
const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const yaml = stringify(openApiDocument(version), {
  aliasDuplicateObjects: false,
  lineWidth: 120,
  version: "1.1",
});
const types = astToString(
  await openapiTS(yaml, { defaultNonNullable: false, emptyObjectsUnknown: true }),
);
const files = {
  "openapi.yaml": `# ${NOTICE}\n${yaml}`,
  "sdk/src/schema.ts": `// ${NOTICE}\n${types}`,
  "api/http/routes.ts": `// ${NOTICE}\n${await formatRouteTable()}`,
};

for (const [path, content] of Object.entries(files)) {
  if (readIfPresent(path) === content) continue;
  if (process.argv.includes("--check")) {
    console.error(`${path} is stale. Run \`npm run generate\` and commit the result.`);
    process.exitCode = 1;
  } else writeFileSync(path, content);
}
