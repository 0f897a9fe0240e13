// The projects under test/cases and examples, each as an object of file names and texts.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const SOURCE = /\.(c|cpp|cl|cu|cs|vert|frag|comp|rmiss|hlsl|fx|compute|shader)$/;
const OTHER_INPUT = /\.(h|hpp|cuh|glsl|hlsli|def|csproj|props)$/;

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => SOURCE.test(name) || OTHER_INPUT.test(name));
  return names.sort().map((name) => [name.replaceAll("\\", "/"), readFileSync(path.join(folder, name), "utf8")]);
}

function foldersIn(folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return entries.map(({ name }) => path.join(folder, name)).sort();
}

/** Hosts with their kernels or libraries. */
export function wholeProjects(repository) {
  return [...foldersIn(`${repository}/test/cases/check`), ...foldersIn(`${repository}/examples`)].map((folder) => ({
    name: path.basename(folder),
    files: Object.fromEntries(filesIn(folder)),
  }));
}

/** One source each, with the headers beside it if it includes any. */
export function singleSources(repository) {
  return foldersIn(`${repository}/test/cases/layout`).flatMap((folder) => {
    const all = filesIn(folder);
    const headers = all.filter(([name]) => !SOURCE.test(name));
    return all
      .filter(([name]) => SOURCE.test(name))
      .map(([name, text]) => ({
        name: `${path.basename(folder)}/${name}`,
        files: Object.fromEntries([[name, text], ...(/#\s*include\s*[^<\s]/.test(text) ? headers : [])]),
      }));
  });
}
