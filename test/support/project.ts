import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { checkJson, layoutJson, pairsJson } from "../../server/src/cli/json";
import { coverageSentence } from "../../server/src/cli/summary-text";
import { Project } from "../../server/src/ide/project";
import { Service } from "../../server/src/service";

export const repository = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");
export const grammars = `${repository}/grammars`;

const ROOT = "/project";
let files = new Map();

const memoryFileSystem = {
  stat(path) {
    if (files.has(path)) return { kind: "file", size: files.get(path).length };
    return path === "/" || this.list(path).length > 0 ? { kind: "directory", size: 0 } : undefined;
  },
  list(directory) {
    const inside = [...files.keys()].filter((path) => path.startsWith(`${directory}/`));
    return [...new Set(inside.map((path) => path.slice(directory.length + 1).split("/")[0]))];
  },
  read: (path) => files.get(path),
  realPath: (path) => path,
};

const service = await Service.start(memoryFileSystem, grammars);

/** A project is text in which `//- name` starts each file, or an object of names and contents. */
function open(project, options) {
  const parts =
    typeof project === "string" ? project.split(/^ *\/\/- (.+)\n/m).slice(1) : Object.entries(project).flat();
  files = new Map();
  for (let index = 0; index < parts.length; index += 2)
    files.set(posix.resolve(ROOT, parts[index]), Buffer.from(parts[index + 1]));
  return { cwd: ROOT, paths: ["."], ...options };
}

export const check = (project, options = {}) => checkJson(service.check(open(project, options)), ROOT);
export const summaryOf = (project, options = {}) => coverageSentence(service.check(open(project, options)));
export const pairs = (project, options = {}) => pairsJson(service.pairs(open(project, options)), ROOT);
export const layout = (project, options = {}) =>
  layoutJson(service.layout(open(project, { targets: ["x86_64-linux"], ...options })), ROOT);

/** The new bytes of each file that `--fix` changes. */
export function fixed(project, options = {}) {
  const { changes } = service.fix(open(project, options));
  return Object.fromEntries(changes.map(({ path, after }) => [path.slice(ROOT.length + 1), Buffer.from(after)]));
}

/** Each finding as "severity code Type.member". */
export function findings(project, options = {}) {
  return check(project, options).findings.map(({ severity, code, type, member }) =>
    [severity, code, [type, member].filter(Boolean).join(".")].join(" ").trim(),
  );
}

/** Each pair as "Host ~ device: status". */
export function twins(project, options = {}) {
  return pairs(project, options).pairs.map(({ host, device, status }) => `${host.type} ~ ${device.type}: ${status}`);
}

/** For each type of one file, "size/alignment" or the reason why it is unresolved. */
export function sizes(text, { file = "a.c", target = "x86_64-linux", others = {}, ...options } = {}) {
  const { layouts, unresolved } = layout({ [file]: text, ...others }, { paths: [file], targets: [target], ...options });
  return Object.fromEntries([
    ...layouts.map(({ name, size, align }) => [name, `${size}/${align}`]),
    ...unresolved.map(({ name, reason }) => [name, reason]),
  ]);
}

/** A checked project, as the editor keeps it, and a way to edit its files. */
export function editedProject(given, options = {}) {
  const project = new Project(service, open(given, options), () => {});
  project.analyse();
  const edit = (name, text) => {
    const path = posix.resolve(ROOT, name);
    files.set(path, Buffer.from(text));
    project.reread(path, undefined);
  };
  return { project, edit };
}

export const workspaceOf = (project, options = {}) => service.open(open(project, options), true);
