// The licences of the libraries that a bundle holds, which ask to travel with their code.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** `inputs` are paths from `root`, as esbuild's metafile lists them. */
export function noticesFor(root, inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(path.join(root, folder, file), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(path.join(root, folder)).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n").trim();
  });
  return `${[...new Set(notices)].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
