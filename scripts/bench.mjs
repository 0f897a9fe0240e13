// Measures structlens beside its peers. docs/measurements.md gives the method.
// Usage: node scripts/bench.mjs [PART...] [--folder DIR [--file FILE] [--clang-flag FLAG]... [--kernel-flag FLAG]...]
//   [--edits N]
import { parseArgs } from "node:util";
import { editor } from "./bench/editor.mjs";
import { layouts, startUp } from "./bench/layouts.mjs";
import { project } from "./bench/project.mjs";
import { scaling } from "./bench/scaling.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    clang: { type: "string", default: "clang-19" },
    clangd: { type: "string", default: "clangd-19" },
    edits: { type: "string", default: "2000" },
    folder: { type: "string" },
    file: { type: "string" },
    "clang-flag": { type: "string", multiple: true, default: [] },
    "kernel-flag": { type: "string", multiple: true, default: [] },
  },
});
// It makes Node read a certificate bundle at every start.
delete process.env.NODE_EXTRA_CA_CERTS;

const parts = { layouts, "start-up": startUp, editor, scaling, project };
const usual = options.folder ? ["project"] : Object.keys(parts).filter((name) => name !== "project");
for (const name of positionals.length > 0 ? positionals : usual) {
  if (!parts[name]) throw new Error(`The parts are ${Object.keys(parts).join(", ")}, not ${name}.`);
  console.log(`\n${name}`);
  console.table(await parts[name](options));
}
