import { readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { lineHash } from "../../server/src/cli/line-hash";
import { SourceFile } from "../../server/src/model/source";
import { folderWith, run, write } from "../support/folder";

const NAME = "a b,c:%é#[x](y).c";
const PROJECT = {
  ".git/HEAD": "",
  [`src/${NAME}`]:
    '#include "inc\\s.h"\ntypedef struct { int a; float v[4]; } S;\nS all[2]; char *p = "k.cl";\n_Static_assert(sizeof("{0} [x](y) %0A") == 1, "");',
  "src/inc/s.h": "",
  "src/k.cl": "typedef struct { int a; float4 v; } S;\nkernel void k(global S *s) { use(s[1]); }",
  "src/new\n::error::line.c": "\0\0\0\0",
};

/** Run from below the top of the repository, which has a link that loops. */
function output(format, changes = {}) {
  const folder = folderWith(PROJECT);
  symlinkSync("..", `${folder}/src/loop`);
  write(folder, changes);
  const { status, stdout } = run(`check --format ${format}`, `${folder}/src`);
  expect(status).toBe(1);
  return { folder, stdout, lines: stdout.trimEnd().split("\n") };
}

test("SARIF is valid, has rules, related places and fixes, and keeps names as text", () => {
  const log = JSON.parse(output("sarif").stdout);
  const schema = JSON.parse(
    readFileSync(
      createRequire(import.meta.url).resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
      "utf8",
    ),
  );
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false, validateSchema: false }));
  ajv.removeKeyword("id");
  expect([ajv.validate(schema, log), ajv.errors]).toEqual([true, null]);

  const [{ results, tool, invocations }] = log.runs;
  const uri = "src/a%20b%2Cc%3A%25%C3%A9%23%5Bx%5D(y).c";
  expect(results).toMatchObject([
    {
      ruleId: "layout-mismatch",
      level: "error",
      locations: [
        { physicalLocation: { artifactLocation: { uri }, region: { startLine: 2, startColumn: 31, endColumn: 32 } } },
      ],
      relatedLocations: [{ physicalLocation: { artifactLocation: { uri: "src/k.cl" } } }],
      fixes: [{ artifactChanges: [{ replacements: [{ insertedContent: { text: "_Alignas(16) float " } }] }] }],
    },
    { message: { text: expect.stringContaining('"{{0}} \\[x\\](y) %0A"') } },
  ]);
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual([
    "layout-mismatch",
    "assertion-failed",
  ]);
  const [{ message, relatedLocations }] = results;
  expect(message.text).toContain(`[the device's 'S'](${relatedLocations[0].id})`);
  for (const { fullDescription } of tool.driver.rules) expect(fullDescription.text).toMatch(/^[A-Z].{40,1000}$/);
  expect(invocations[0].toolExecutionNotifications).toHaveLength(1);
});

test("SARIF fingerprints survive moved lines and another checkout", () => {
  const fingerprints = (changes) =>
    JSON.parse(output("sarif", changes).stdout).runs[0].results.map((each) => each.partialFingerprints);
  expect(fingerprints({ [`src/${NAME}`]: `\n\n${PROJECT[`src/${NAME}`]}` })).toEqual(fingerprints({}));
});

test("the fingerprint that GitHub reads is that of its upload action, and counts lines that are alike", () => {
  expect(lineHash(new SourceFile("a.c", "int a;\r\n\tint b;\n"), 2)).toBe("bd39bb1f00ad510d:1");
  const repeated = new SourceFile("a.c", "int a;\n".repeat(40));
  expect(lineHash(repeated, 3)).toBe(lineHash(repeated, 1).replace(":1", ":3"));
});

test("writing a baseline prints the format that is asked for", () => {
  const { status, stdout } = run("check --write-baseline known.json --format sarif", folderWith(PROJECT));
  expect([status, JSON.parse(stdout).runs[0].results]).toEqual([0, []]);
});

test("GitHub annotations name files from the top of the repository, and no name starts a command", () => {
  expect(output("github").lines).toEqual([
    expect.stringMatching(/^::notice file=src\/new%0A%3A%3Aerror%3A%3Aline\.c,title=structlens::Not read in full/),
    expect.stringMatching(
      /^::error file=src\/a b%2Cc%3A%25é#\[x\]\(y\)\.c,line=2,col=31,title=structlens layout-mismatch::'v' is .*%0Asrc\/k\.cl:1: the device's 'S'$/,
    ),
    expect.stringContaining("%250A"),
    expect.stringMatching(/^Checked 1 of 1 type/),
  ]);
});

test("the extension's problem matcher reads the msvc format", () => {
  const { folder, lines } = output("msvc");
  const { regexp, file, line, column, severity, code } = manifest.contributes.problemMatchers[0].pattern;
  const matches = lines.flatMap((text) => [new RegExp(regexp).exec(text)].filter(Boolean));
  expect(matches.map((match) => [file, line, column, severity, code].map((group) => match[group]))).toEqual([
    [`${folder}/src/new\ufffd::error::line.c`, "1", "1", "info", "not-read"],
    [`${folder}/src/${NAME}`, "2", "31", "error", "layout-mismatch"],
    [`${folder}/src/${NAME}`, "4", "1", "error", "assertion-failed"],
  ]);
});
