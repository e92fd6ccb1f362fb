// The licences of the packages whose code is copied into dist/. Most require their text to go too.
import { readdirSync, readFileSync } from "node:fs";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const HEADING = "This folder contains code from these packages.";
const SEPARATOR = `\n\n${"-".repeat(80)}\n`;

/** `inputs` are the paths of all the files that went into the build. */
export function formatNotices(inputs) {
  const folders = new Set(inputs.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const notices = [...folders].map(readNotice).sort();
  return `${[HEADING, ...notices].join(SEPARATOR)}\n`;
}

function readNotice(folder) {
  const read = (file) => readFileSync(`${folder}/${file}`, "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));

  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  if (!license && files.length === 0) {
    throw new Error(`${name} states no licence, so it cannot be bundled.`);
  }

  const credit = author ? `, by ${author.name ?? author}` : "";
  const title = `${name} ${version} (${license ?? "see below"})${credit}`;
  return [title, ...files.map(read)].join("\n\n");
}
