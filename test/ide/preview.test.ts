import { expect, test } from "vitest";
import { checkCases } from "../support/check-cases";
import { editedProject } from "../support/project";
import { LIGHTS } from "../support/shared-editor";

const MENDED = LIGHTS["render.c"].replace("cl_float colour[4]", "_Alignas(16) cl_float colour[4]");

const mismatches = (findings) =>
  findings
    .filter(({ code }) => code === "layout-mismatch")
    .map(({ severity, span, message }) => `${severity} ${span.file.path}:${span.offset} ${message}`)
    .sort();

/** What is shown after some edits, before the check and after it. */
function shown(files, edits, options) {
  const { project, edit } = editedProject(files, options);
  for (const [name, text] of Object.entries(edits)) edit(name, text);
  const early = project.makePreview() ? mismatches(project.preview) : undefined;
  return { early, late: mismatches(project.analyse().findings) };
}

test.each([
  ["a mend", LIGHTS, { "render.c": MENDED }, 0],
  ["a new fault in the host", { ...LIGHTS, "render.c": MENDED }, LIGHTS, 1],
  [
    "a new fault in the kernel",
    { ...LIGHTS, "render.c": MENDED },
    { "shade.cl": `\n\n${LIGHTS["shade.cl"].replace("int kind", "long kind")}` },
    1,
  ],
  [
    "a fault that the configuration turns off",
    { ...LIGHTS, "render.c": MENDED, "structlens.json": '{ "rules": { "layout-mismatch": "off" } }' },
    LIGHTS,
    0,
  ],
])("%s shows before the check", (_what, files, edits, count) => {
  const { early, late } = shown(files, edits);
  expect(early).toEqual(late);
  expect(late).toHaveLength(count);
});

test.each([
  ["a half-typed member", "cl_int kind;", "fl cl_int kind;"],
  ["a renamed type", "} Light;", "} Lamp;"],
])("%s waits for the check", (_what, before, after) => {
  expect(shown(LIGHTS, { "render.c": LIGHTS["render.c"].replace(before, after) }).early).toBeUndefined();
});

test("across the cases, a preview of a new member equals the check, where that keeps the twins", () => {
  const twinsIn = ({ boundary }) => boundary.pairs.map(({ host, device }) => `${host.name} ${device.name}`).join();
  let previews = 0;
  for (const { name, files, options } of checkCases().filter((_, index) => index % 4 === 0)) {
    const { project, edit } = editedProject(files, options);
    const [pair] = project.boundary.pairs;
    if (!pair) continue;
    const { file, offset } = pair.host.span;
    const at = file.text.indexOf("{", offset) + 1;
    edit(file.path, `${file.text.slice(0, at)} char added[3]; ${file.text.slice(at)}`);
    if (!project.makePreview()) continue;
    const [early, twins] = [mismatches(project.preview), twinsIn(project)];
    const late = mismatches(project.analyse().findings);
    if (twinsIn(project) !== twins) continue;
    previews++;
    expect(early, name).toEqual(late);
  }
  expect(previews).toBeGreaterThan(15);
});
