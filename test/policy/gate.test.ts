import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith, run, write } from "../support/folder";
import { check, findings, sizes } from "../support/project";

const MEMBERS = "int kind; float gain;";
const kernel = (members = MEMBERS, name = "Light") =>
  `typedef struct { ${members} } ${name};\nkernel void shade(global ${name} *l) { use(l[1]); }\n`;
const host = (members = MEMBERS, name = "Light") =>
  `typedef struct { ${members} } ${name};\n${name} all[2];\nvoid up(void *p) { clCreateKernel(p, "shade", 0); }\n`;
const PROJECT = { "app/host.c": host(), "gpu/k.cl": kernel() };
const stored = (args, project, name) => {
  const folder = folderWith(project);
  expect(run(args, folder).status).toBe(0);
  return { [name]: readFileSync(`${folder}/${name}`, "utf8") };
};
const locked = (project) => stored("lock", project, "structlens.lock.json");
const configured = (configuration) => ({ "structlens.json": JSON.stringify(configuration) });
const messages = (project, options) => check(project, options).findings.map(({ message }) => message);
const loud = (project, options) => findings(project, options).filter((each) => !each.startsWith("info"));

describe("a locked type", () => {
  const LOST = "error layout-changed Light";

  test("is followed into renamed files, each side by itself", () => {
    const lock = locked(PROJECT);
    const moved = (members) => ({ ...lock, "app/main.c": host(members), "gpu/shade.cl": kernel(members) });
    expect(findings(moved(MEMBERS))).toEqual([]);
    expect(findings(moved(`${MEMBERS} int more;`))).toEqual([`${LOST}.more`, `${LOST}.more`]);
  });

  test("that is renamed is an error, which names the likely new name", () => {
    const renamed = { ...locked(PROJECT), "app/host.c": host(MEMBERS, "Lamp"), "gpu/k.cl": kernel(MEMBERS, "Lamp") };
    expect(findings(renamed)).toEqual([LOST, LOST]);
    expect(check(renamed).findings[0].related).toMatchObject([{ message: "'Lamp' has its layout, and is not locked" }]);
    expect(findings(renamed, { paths: ["gpu"] })).toEqual([LOST]);
  });

  test.each([
    ["gpu/k.cl", kernel(`${MEMBERS} float w[TAPS];`), "opencl64"],
    ["app/host.c", host(`${MEMBERS} float w[TAPS];`), "x86_64-linux"],
    ["app/host.c", host(`${MEMBERS}\n#ifdef _WIN32\nMystery m;\n#endif\n`), "x86_64-windows"],
  ])("that cannot be laid out in %s is one error", (file, text, target) => {
    expect(check({ ...locked(PROJECT), ...PROJECT, [file]: text }).findings).toMatchObject([
      { code: "layout-changed", severity: "error", file, targets: expect.arrayContaining([target]) },
    ]);
  });

  test("in a shared header must still cross on both sides", () => {
    const shared = {
      "light.h": `typedef struct { ${MEMBERS} } Light;`,
      "host.c": '#include "light.h"\nLight all[2]; char *p = "k.cl";',
      "k.cl": '#include "light.h"\nkernel void shade(global Light *l) { use(l[1]); }',
    };
    const lock = locked(shared);
    expect(messages({ ...lock, ...shared, "host.c": "" })).toEqual([
      expect.stringContaining("no longer found to cross"),
    ]);
    for (const paths of [["light.h"], ["light.h", "k.cl"], ["light.h", "host.c"]])
      expect(loud({ ...lock, ...shared }, { paths })).toEqual([]);
  });

  test("is not lost for lying outside the paths or the targets of a run", () => {
    const project = { ...locked(PROJECT), ...PROJECT };
    for (const options of [
      { paths: ["app"] },
      { paths: ["gpu"] },
      { devices: ["cuda-linux"] },
      { hosts: ["i386-linux"] },
    ])
      expect(loud(project, options)).toEqual([]);
    expect(findings({ ...project, "gpu/k.cl": "" }, { paths: ["app", "gpu"] })).toEqual([LOST, LOST]);
  });

  test.each(["", "#ifndef REAL\n#define REAL float\n#endif\n"])(
    "is no error without the host's options, given %j",
    (start) => {
      const project = {
        "app/host.c": `${host("double gain;")}void make(void *p) { clBuildProgram(p, 0, 0, "-DREAL=double", 0, 0); }`,
        "gpu/k.cl": start + kernel("REAL gain;"),
      };
      const lock = locked(project);
      expect(findings({ ...lock, ...project })).toEqual([]);
      expect(findings({ ...lock, ...project }, { paths: ["gpu"] })).toEqual([
        expect.stringMatching(/^info layout-changed/),
      ]);
    },
  );

  test("is kept when the lock is written again for one side", () => {
    const lock = locked(PROJECT);
    expect(stored("lock app", { ...lock, ...PROJECT }, "structlens.lock.json")).toEqual(lock);
  });

  test("needs its variant, and without one is wanted in any", () => {
    const project = { ...PROJECT, "gpu/k.cl": `#ifdef ON\n${kernel()}#endif\n` };
    const variants = { off: { undefines: ["ON"] }, on: { defines: ["ON"] } };
    const plain = { ...locked(PROJECT), ...project, ...configured({ variants }) };
    expect([findings(plain), loud(plain, { variant: "off" })]).toEqual([[], []]);
    const lock = locked({ ...project, ...configured({ variants }) });
    expect(findings({ ...plain, ...lock }, { variant: "off" })).toEqual([]);
    expect(messages({ ...lock, ...project, ...configured({ variants: { full: variants.on } }) })).toContainEqual(
      expect.stringContaining("the variant 'on', which the configuration no longer has"),
    );
  });
});

describe("a declared pair", () => {
  const project = { ...PROJECT, ...configured({ pairs: [{ host: "Light", device: "light_t" }] }) };
  const whole = { ...project, "gpu/k.cl": kernel(MEMBERS, "light_t") };

  test("that is not found is an error at the name", () => {
    expect(check(project).findings).toMatchObject([
      { code: "unchecked-pair", severity: "error", file: "structlens.json", column: 36 },
    ]);
    expect(messages(project)[0]).toContain("the device's 'light_t' was not found");
    expect(findings(project, { paths: ["app", "gpu"] })).toEqual(["error unchecked-pair Light"]);
  });

  test("that cannot be laid out is one error", () => {
    expect(findings({ ...whole, "gpu/k.cl": kernel("float w[TAPS];", "light_t") })).toEqual([
      "error unchecked-pair Light",
    ]);
  });

  test("is no error where a side lies outside the run", () => {
    expect(findings(whole)).toEqual([]);
    expect(findings(whole, { paths: ["app"] })).toEqual(["info unchecked-pair Light"]);
    expect(loud(whole, { devices: ["cuda-linux"] })).toEqual([]);
    expect(findings({ ...whole, "other/a.c": "" }, { paths: ["other"] })).toEqual([]);
  });
});

describe("a baseline entry", () => {
  const onWindows = { "app/host.c": host("long id; int n;"), "gpu/k.cl": kernel("long id; int n;") };
  const everywhere = { ...onWindows, "app/host.c": host("char id; int n;") };
  const options = { baseline: "known.json" };
  const known = (project, more = "") => stored(`check --write-baseline known.json${more}`, project, "known.json");

  test("hides only the targets that it was written for", () => {
    const baseline = known(onWindows);
    expect(baseline["known.json"]).toMatch(/^ {4}\{ .*"targets": \["opencl64", "x86_64-windows"\] \}$/m);
    expect(findings({ ...onWindows, ...baseline }, options)).toEqual([]);
    expect(check({ ...everywhere, ...baseline }, options).findings).toMatchObject([
      { message: expect.stringContaining("The baseline has it, but not for x86_64-linux") },
    ]);
    expect(findings({ ...onWindows, ...known(everywhere) }, options)).toEqual([]);
  });

  test("with no targets, as earlier releases wrote it, hides all", () => {
    const entry = { file: "app/host.c", code: "layout-mismatch", type: "Light", member: "id", severity: "error" };
    const baseline = { "known.json": JSON.stringify({ version: 1, findings: [entry] }) };
    expect(check({ ...everywhere, ...baseline }, options)).toMatchObject({ findings: [], summary: { baselined: 1 } });
  });

  test("keeps the targets that a later run leaves out", () => {
    const first = known(everywhere, " --host x86_64-linux");
    const both = known({ ...everywhere, ...first }, " --host i386-linux");
    expect(findings({ ...everywhere, ...both }, { ...options, hosts: ["x86_64-linux", "i386-linux"] })).toEqual([]);
  });

  test("is kept when the baseline is written again for one side, and dropped once it is mended", () => {
    const baseline = known(onWindows);
    expect(known({ ...onWindows, ...baseline }, " app")).toEqual(baseline);
    expect(JSON.parse(known({ ...PROJECT, ...baseline })["known.json"]).findings).toEqual([]);
  });

  test("hides only its variants", () => {
    const variants = (b) => configured({ variants: { a: { defines: ["T=char"] }, b: { defines: [`T=${b}`] } } });
    const project = { "app/host.c": host("T id; int n;"), "gpu/k.cl": kernel("int id; int n;") };
    const baseline = known({ ...project, ...variants("int") });
    expect(findings({ ...project, ...variants("int"), ...baseline }, options)).toEqual([]);
    expect(messages({ ...project, ...variants("char"), ...baseline }, options)[0]).toContain("not for the variant 'b'");
  });
});

describe("a source that is not read in full", () => {
  const WARNING = ["warning unread-source"];
  const launch = (rest) =>
    `#include <CL/cl.h>\nvoid go(cl_program p) { cl_kernel k = clCreateKernel(p, "shade", 0); int n = 0;\n${rest}\nclSetKernelArg(k, 0, 4, &n); }`;

  test.each([
    ["k.cl", "UTF-16 with no mark", Buffer.from(kernel(), "utf16le")],
    ["host.c", "UTF-16 with no mark", Buffer.from(host(), "utf16le")],
    ["k.cl", "a comment that is never closed", `/* first\n${kernel()}`],
    ["k.h", "a comment that is never closed", `char *s = "*/"; /* first\n__kernel void k(__global int *p) {}`],
    ["A.cs", "a comment that is never closed", `/* first\nclass A { [DllImport("a")] static extern void f(); }`],
    ["k.cu", "a brace that is never closed", "void f() {\n__global__ void k(int *p) {}"],
    ["k.cl", "a kernel under a damaged condition", `#if 1 +\n${kernel()}#endif`],
  ])("is a warning for %s with %s", (file, _cause, text) => {
    expect(check({ [file]: text })).toMatchObject({ findings: [{ code: "unread-source", severity: "warning", file }] });
  });

  test("is a warning for a header of a kernel", () => {
    expect(findings({ "t.h": "/* open", "k.cl": '#include "t.h"\nkernel void k(global int *p) {}' })).toEqual(WARNING);
  });

  test.each([
    ["table.inc", "\0\0\0\0\x01"],
    ["._k.cl", "\0\x05\x16\x07\0\x02\0\0Mac OS X"],
    ["plain.c", "int a; /* open"],
    ["k.cl", `#if 1 +\n#define FAST\n#endif\n${kernel()}`],
  ])("is only named where %s hides no kernel", (file, text) => {
    expect(check({ [file]: text })).toMatchObject({ findings: [], problems: [{ file }] });
  });

  test("is not one that only seems to open a comment", () => {
    const project = {
      "k.cl": `${kernel()}// a/*\nconstant char s[] = "/*";`,
      "A.cs": 'class A { string s = @"\\\n/*"; }',
    };
    expect(check(project).problems).toEqual([]);
  });

  test.each([
    [`int t[] = {${"0x12345678,".repeat(190_000)}};`, "'go' was not checked: a function body"],
    [`n = ${"(".repeat(300)}1${")".repeat(300)};`, "'go' was not checked: brackets nest"],
    ["n += 1;".repeat(110_000), "the launches in 'go' were checked only in part: it passes the limit of 200000"],
  ])(
    "names a body that passes a limit, case %#",
    (rest, reason) => {
      const project = { "host.c": launch(rest), "k.cl": "kernel void shade(int n) {}" };
      expect(check(project, { hosts: ["x86_64-linux"] })).toMatchObject({
        findings: [{ code: "unread-source", line: 2 }],
        problems: [{ file: "host.c", reason: expect.stringContaining(reason) }],
      });
    },
    60_000,
  );

  test("only names a body whose casts were not all followed", () => {
    const text = `kernel void k(global float *p, int n) { ${"n += 1;".repeat(20_000)} *(global float4 *)(p + 1) = 0; }`;
    expect(check({ "k.cl": text })).toMatchObject({
      findings: [],
      problems: [{ reason: expect.stringContaining("the casts in 'k' were checked only in part") }],
    });
  });
});

describe("a comment that ends in the byte of a backslash", () => {
  const project = (bytes, next = "float gain;") => ({
    ...PROJECT,
    "app/host.c": Buffer.from(host(`int kind; /* \\ */ // ${bytes}\r\n${next}\n`), "latin1"),
  });

  test.each([
    ["Shift-JIS", "\x8e\xed\xb1\x95\\"],
    ["GBK", "\xd6\xd0\xd5\\"],
    ["Big5", "\xa6\xa8\xa5\\"],
  ])("leaves the next line alone in %s, and is named", (_encoding, bytes) => {
    expect(check(project(bytes))).toMatchObject({
      findings: [],
      problems: [{ file: "app/host.c", reason: expect.stringMatching(/^line 1: .*Shift-JIS/) }],
    });
    expect(check(project(bytes, "// more\nfloat gain;"))).toMatchObject({ findings: [], problems: [] });
  });

  test.each([
    ["UTF-8", "\xe8\xa1\xa8\\"],
    ["Shift-JIS", "\x8e\xed\\"],
  ])("takes the next line in where that is a true backslash in %s", (_encoding, bytes) => {
    expect(sizes(project(bytes)["app/host.c"])).toEqual({ Light: "4/4" });
  });
});

test("a named path that holds no source exits 2, and an empty working directory does not", () => {
  const folder = folderWith({ "docs/notes.txt": "", "old/a.c": "", ...configured({ exclude: ["old"] }) });
  expect(run("check", folder).status).toBe(0);
  write(folder, PROJECT);
  for (const args of ["check docs", "check app docs", "check old", "lock docs", "check docs/notes.txt"])
    expect(run(args, folder)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/'(docs.*|old)' (is|holds) no .*source/),
    });
}, 60_000);
