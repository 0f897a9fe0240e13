import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { check, repository } from "./project";

const list = { type: "string", multiple: true };
const OPTIONS = { I: list, D: list, host: list, device: list, language: { type: "string" }, all: { type: "boolean" } };

/** The projects in `test/cases/check`. Their files are read as Latin-1, which keeps every byte. */
export function checkCases() {
  const root = `${repository}/test/cases/check`;
  return readdirSync(root)
    .sort()
    .map((name) => {
      const folder = path.join(root, name);
      const entries = readdirSync(folder, { recursive: true })
        .filter((file) => statSync(path.join(folder, file)).isFile())
        .map((file) => [file.replaceAll("\\", "/"), readFileSync(path.join(folder, file), "latin1")]);
      const { "expected.json": expected, ...files } = Object.fromEntries(entries);
      const { I, D, host, device, ...rest } = parseArgs({
        args: JSON.parse(expected).args ?? [],
        options: OPTIONS,
      }).values;
      return { name, files, options: { includeDirectories: I, defines: D, hosts: host, devices: device, ...rest } };
    });
}

export function findingsIn(files, options) {
  const bytes = Object.entries(files).map(([name, text]) => [name, Buffer.from(text, "latin1")]);
  return check(Object.fromEntries(bytes), options).findings;
}
