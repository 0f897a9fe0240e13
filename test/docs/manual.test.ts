import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { buildProgram } from "../../server/src/cli/commands";
import { RULE_CODES } from "../../server/src/model/rule-codes";
import { CONFIGURATION_SCHEMA } from "../../server/src/workspace/configuration/schema";
import { folderWith, run } from "../support/folder";
import { check, findings, repository } from "../support/project";

const read = (page) => readFileSync(path.join(repository, page), "utf8");
const pages = [
  "README.md",
  ...readdirSync(`${repository}/docs`, { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const FENCE = /^```(\w*) ?(.*)\n([\s\S]*?)^```$/gm;
const fencesIn = (text) => Array.from(text.matchAll(FENCE), ([, language, name, body]) => ({ language, name, body }));
const sectionOf = (page, heading) =>
  read(page)
    .split(/^## /m)
    .find((section) => section.startsWith(`${heading}\n`)) ?? "";
const filesIn = (text) => Object.fromEntries(fencesIn(text).flatMap(({ name, body }) => (name ? [[name, body]] : [])));

test.each(RULE_CODES)("the example of %s draws it, and the fix draws nothing", (code) => {
  const [example, fix] = ["Example", "Fix"].map((heading) => filesIn(sectionOf(`docs/rules/${code}.md`, heading)));
  const options = code === "wasted-padding" ? { wastedPadding: 8 } : {};
  const [before, after] = [check(example, options), check({ ...example, ...fix }, options)];
  expect(before.findings.map((finding) => finding.code)).toContain(code);
  expect([after.findings, after.problems]).toEqual([[], []]);
  // A fix must not work by hiding the pair.
  expect(after.summary.pairs).toBeGreaterThanOrEqual(before.summary.pairs);
  expect(read("docs/rules.md")).toContain(`(rules/${code}.md)`);
});

test("the commands of getting started, run in order, print what it shows", () => {
  const folder = folderWith({});
  cpSync(`${repository}/examples/lights`, folder, { recursive: true });
  const steps = fencesIn(read("docs/getting-started.md")).flatMap(({ body }) =>
    body.split(/^\$ structlens /m).slice(1),
  );
  expect(steps.length).toBeGreaterThan(0);
  for (const step of steps) {
    const [args] = step.split("\n");
    expect(`${args}\n${run(args, folder).stdout}`).toBe(step);
  }
}, 60_000);

test("the library's example prints what it shows", () => {
  const [script, output] = fencesIn(read("docs/library.md"));
  const folder = folderWith({ "example.mjs": script.body });
  mkdirSync(`${folder}/node_modules`);
  symlinkSync(repository, `${folder}/node_modules/structlens`, "junction");
  const { stdout } = spawnSync(process.execPath, [`${folder}/example.mjs`], { cwd: repository, encoding: "utf8" });
  expect(stdout).toBe(output.body);
});

describe("the configuration's page", () => {
  const page = read("docs/configuration.md");

  test.each(fencesIn(page).map(({ body }, index) => [index + 1, body]))(
    "has a sample %i that is accepted",
    (_, body) => {
      const baseline = '{ "version": 1, "findings": [] }';
      const found = findings({
        "structlens.json": body,
        "structlens.baseline.json": baseline,
        "kernels/fast/solve.cl": "",
      });
      // The types that a sample pairs are not there.
      expect(found.filter((each) => !each.includes("unchecked-pair"))).toEqual([]);
    },
  );

  test("names every key", () => {
    expect(Object.keys(CONFIGURATION_SCHEMA.entries).filter((key) => !page.includes(`\`${key}\``))).toEqual([]);
  });
});

test("the page of commands names every command and option", () => {
  const page = read("docs/commands.md");
  const words = buildProgram().commands.flatMap((command) => [
    `structlens ${command.name()}`,
    ...command.options.filter(({ hidden }) => !hidden).map(({ long, short }) => long ?? short),
  ]);
  expect(words.filter((word) => !page.includes(word))).toEqual([]);
});

test("the ignore comment and the baseline of the CI page each hide the finding", () => {
  const { "shade.cl": kernel, "host.c": host } = filesIn(sectionOf("docs/rules/layout-mismatch.md", "Example"));
  const [[commented], [baseline]] = ["Ignoring one finding", "The baseline"].map((heading) =>
    fencesIn(sectionOf("docs/ci.md", heading)),
  );
  const project = { "shade.cl": kernel, "render.c": host };
  expect(check({ ...project, "render.c": host.replace(/typedef.*/, commented.body) })).toMatchObject({
    findings: [],
    summary: { pairs: 1 },
  });
  expect(check({ ...project, "known.json": baseline.body }, { baseline: "known.json" }).summary.baselined).toBe(1);
});

test.each(pages)("every link in %s leads somewhere", (page) => {
  const prose = (name) => read(name).replace(FENCE, "");
  const anchorsOf = (name) =>
    Array.from(prose(name).matchAll(/^#+ (.+)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = Array.from(
    prose(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)]+)\)/g),
    ([, link]) => link,
  );
  const broken = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? path.join(path.dirname(page), file) : page;
    return !existsSync(path.join(repository, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  const topics = pages.filter((page) => path.dirname(page) === "docs");
  expect(topics.filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});
