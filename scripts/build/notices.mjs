// The licences of the packages whose code is copied into dist/, which most of them require to go with it.
import { readdirSync, readFileSync } from "node:fs";

const folderOf = (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [];

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(
    readFileSync(`${folder}/package.json`, "utf8"),
  );
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (!license && files.length === 0)
    throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  const by = author && `, by ${author.name ?? author}`;
  return [`${name} ${version} (${license ?? "see below"})${by ?? ""}`, ...texts].join("\n\n");
}

/** `inputs` are the paths of all the files that went into the build. */
export function notices(inputs) {
  const each = [...new Set(inputs.flatMap(folderOf))].map(noticeOf).sort();
  return `${["This folder contains code from these packages.", ...each].join(`\n\n${"-".repeat(80)}\n`)}\n`;
}
