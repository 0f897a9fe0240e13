import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { folderWith, run } from "../support/folder";
import { check, findings, fixed, layout, repository, sizes, twins } from "../support/project";

const configured = (configuration, files) => ({ "structlens.json": JSON.stringify(configuration), ...files });
const kernel = (members, name = "S") =>
  `typedef struct { ${members} } ${name};\nkernel void k(global ${name} *s) { use(s[1]); }`;
const host = (members, name = "S") => `typedef struct { ${members} } ${name};\n${name} all[2];`;
const FAULTY = { "k.c": host("int a; float v[4];"), "k.cl": kernel("int a; float4 v;") };
const MISMATCH = ["error layout-mismatch S.v"];

test.each([
  ['{\n  // targets\n  "host": []\n}', "3:3: Unknown key 'host'. Did you mean 'hosts'?"],
  ['{ "hosts": [\n"x86_64-linus"] }', `2:1: "x86_64-linus" is not allowed in 'hosts'. Did you mean 'x86_64-linux'?`],
  ['{ "rules": { "layout-mismach": "off" } }', "1:14: Unknown key 'layout-mismach'. Did you mean 'layout-mismatch'?"],
  ['{ "rules": { "layout-mismatch": "warn" } }', "Did you mean 'warning'?"],
  ['{ "variants": { "a": { "define": [] } } }', "Unknown key 'define'. Did you mean 'defines'?"],
  ['{ "pairs": [{ "host": "A" }] }', "1:13: The key 'device' is missing."],
  ['{ "defines": { "A": 1 } }', "An object is not allowed in 'defines': it must be a list."],
  ['{ "defines": "A" }', `"A" is not allowed in 'defines': it must be a list.`],
  ['{ "defines": ["1A"] }', "it must be NAME or NAME=VALUE."],
  ['{ "forcedIncludes": ["k.cc"] }', "1:22: 'k.cc' does not exist. Did you mean 'k.c'?"],
  ['{ "version": "1" }', `"1" is not allowed in 'version': it must be 1.`],
  ['{ "version": 2, "new": 1 }', "Version 2 needs a later release of structlens."],
  ['{ "hosts": [] "devices": [] }', "1:15: It is not JSON: comma expected."],
  ["[]", "It must hold an object, not a list."],
])("%s is refused", (text, message) => {
  expect(() => check({ "structlens.json": text, ...FAULTY })).toThrow(message);
});

test("a wrong configuration exits 2, and --config names another", () => {
  const folder = folderWith({
    ...FAULTY,
    "structlens.json": '\ufeff{\r\n"host": [] }',
    "ci/quiet.json": '{ "rules": { "layout-mismatch": "info", }, }',
  });
  expect(run("check", folder)).toMatchObject({
    status: 2,
    stderr: "structlens: structlens.json:2:1: Unknown key 'host'. Did you mean 'hosts'?\n",
  });
  expect(run("check --config ci/quiet.json", folder).status).toBe(0);
  expect(run("check --config none.json", folder).status).toBe(2);
});

test("its targets replace the defaults, and the command line's replace its own", () => {
  const project = configured(
    { hosts: ["i386-linux"] },
    { "k.c": host("int a; double d;"), "k.cl": kernel("int a; double d;") },
  );
  expect(findings(project)).toEqual(["error layout-mismatch S.d"]);
  expect(findings(project, { hosts: ["x86_64-linux"] })).toEqual([]);
  expect(layout(project, { targets: [] }).layouts.map(({ target, size }) => `${target} ${size}`)).toEqual([
    "i386-linux 12",
    "opencl64 16",
  ]);
});

test("flags go by pattern and by side, and the later or more direct one wins", () => {
  const text = "struct S { char a[N]; };";
  const overrides = [
    { files: ["lib"], defines: ["N=2"] },
    { files: ["lib/**/x*.c"], defines: ["N=3"] },
    { side: "device", defines: ["N=4"] },
  ];
  const project = configured(
    { defines: ["N=1"], overrides },
    { "a.c": text, "k.cl": text, "lib/b.c": text, "lib/c/x.c": text },
  );
  const sizesIn = (options) => [
    ...new Set(layout(project, { targets: [], ...options }).layouts.map(({ file, size }) => `${file} ${size}`)),
  ];
  expect(sizesIn({})).toEqual(["a.c 1", "k.cl 4", "lib/b.c 2", "lib/c/x.c 3"]);
  expect(sizesIn({ defines: ["N=9"], paths: ["lib/c"] })).toEqual(["lib/c/x.c 9"]);
});

test("include paths and forced includes start at its folder, with either slash", () => {
  const others = configured(
    { includePaths: ["my inc\\b"], forcedIncludes: ["first.h"] },
    { "my inc/a/n.h": "#define N 1", "my inc/b/n.h": "#define N 2", "first.h": "typedef short T;" },
  );
  expect(sizes("#include <n.h>\nstruct S { T a[N]; };", { file: "src/a.c", others })).toEqual({ S: "4/2" });
});

test("kernel files are joined in the order given", () => {
  const files = {
    "k.c": host("double a;"),
    "k.cl": kernel("real a;"),
    "x/single.cl": "typedef float real;",
    "x/double.cl": "typedef double real;",
  };
  const joined = (first) => findings(configured({ programs: [[first, "k.cl"]] }, files));
  expect([joined("x/double.cl"), joined("x/single.cl")]).toEqual([[], ["error layout-mismatch S.a"]]);
});

test("an excluded file is not checked, and can still be included", () => {
  const vendored = Object.fromEntries(Object.entries(FAULTY).map(([name, text]) => [`vendor/old/${name}`, text]));
  expect(findings(configured({ exclude: ["vendor"] }, vendored))).toEqual([]);
  const own = {
    "k.c": '#include "s.h"\nS s;',
    "k.cl": FAULTY["k.cl"],
    "vendor/s.h": "typedef struct { int a; float v[4]; } S;",
  };
  expect(findings(configured({ exclude: ["vendor/"] }, own))).toEqual(MISMATCH);
});

test("a rule takes another severity, or is off", () => {
  const under = (severity) => findings(configured({ rules: { "layout-mismatch": severity } }, FAULTY));
  expect([under("warning"), under("off")]).toEqual([["warning layout-mismatch S.v"], []]);
});

describe("pairs", () => {
  const unrelated = {
    "app/main.c": host("int id; double mass;", "Body"),
    "gpu/step.cl": kernel("int n; double m;", "particle"),
  };
  const pairs = [{ host: "Body", device: "particle" }];

  test("can be declared, for some targets only too", () => {
    expect(twins(unrelated)).toEqual([]);
    expect(twins(configured({ pairs }, unrelated))).toEqual(["Body ~ particle: agree"]);
    const on = (targets) => check(configured({ pairs: [{ ...pairs[0], targets }] }, unrelated)).findings;
    expect(on(["i386-linux", "opencl32"])).toMatchObject([
      { severity: "error", member: "mass", targets: ["i386-linux", "opencl32"] },
    ]);
    expect(on(["x86_64-windows"])).toEqual([]);
  });

  test("that are declared replace the search's, and can be fixed", () => {
    const files = { ...FAULTY, "other.c": host("int n; float w[4];", "Real").replace("all", "reals") };
    const project = configured({ pairs: [{ host: "Real", device: "S", deviceFile: "k.cl" }] }, files);
    expect(twins(project)).toEqual(["Real ~ S: diverge"]);
    expect(Object.keys(fixed(project))).toEqual(["other.c"]);
  });

  test("can be declared from C#", () => {
    const files = {
      "A.cs": "namespace N; struct Flags { public int A; public short B; }",
      "n.h": "struct flags { int x; int y; };",
    };
    expect(findings(configured({ pairs: [{ host: "Flags", device: "flags" }] }, files))).toEqual([
      "error layout-mismatch N.Flags.B",
    ]);
  });

  test("can be denied", () => {
    const denied = (hostFile) => findings(configured({ nonPairs: [{ host: "S", device: "S", hostFile }] }, FAULTY));
    expect([denied("k.c"), denied("other.c")]).toEqual([[], MISMATCH]);
  });
});

describe("variants", () => {
  const variants = { single: { defines: ["REAL=float"] }, double: { defines: ["REAL=double"] } };

  test("are each checked, and a finding names its own unless it is in all", () => {
    const project = configured({ variants }, { "k.c": host("int a; float b;"), "k.cl": kernel("int a; REAL b;") });
    expect(check(project).findings).toMatchObject([
      { variants: ["double"], message: expect.stringMatching(/That is in the variant 'double'\.$/) },
    ]);
    expect(twins(project)).toEqual(["S ~ S: diverge"]);
    expect(findings(project, { variant: "single" })).toEqual([]);
    expect(() => check(project, { variant: "dubble" })).toThrow("Did you mean 'double'?");
    expect(check(configured({ variants }, FAULTY)).findings).toMatchObject([
      { variants: ["single", "double"], message: expect.not.stringContaining("variant") },
    ]);
  });

  test("settle a macro that the build may set", () => {
    const files = {
      "k.c": host("int a, b, c;"),
      "k.cl": kernel("int a;\n#ifdef WIDE\nint b;\n#endif\nint c;"),
      Makefile: "FLAGS = -DWIDE",
    };
    expect(findings(files)).toEqual(["info unresolved-layout S"]);
    expect(findings(configured({ variants: { narrow: {}, wide: { defines: ["WIDE"] } } }, files))).toEqual([
      "error layout-mismatch S.c",
    ]);
    expect(findings(configured({ undefines: ["WIDE"] }, files))).toEqual(["error layout-mismatch S.c"]);
  });

  test("must all survive a fix", () => {
    const files = { "k.c": host("int a; float v[4];"), "k.cl": kernel("int a; V;") };
    const project = configured(
      { variants: { flat: { defines: ["V=float v[4]"] }, vector: { defines: ["V=float4 v"] } } },
      files,
    );
    expect(check(project).findings).toMatchObject([{ severity: "error", fixable: false }]);
  });
});

test("init writes a configuration that changes nothing, says what is open, and never overwrites one", () => {
  const folder = folderWith({
    ...FAULTY,
    "lone.cl": kernel("int n;", "Lone").replace(" k(", " j("),
    "third_party/x.c": "",
    "build/compile_commands.json": "[]",
  });
  const before = run("check --format json", folder).stdout;
  expect(run("init", folder).status).toBe(0);
  const text = readFileSync(`${folder}/structlens.json`, "utf8");
  for (const line of [
    '\n  "compileCommands": "build/compile_commands.json",',
    '// "exclude": ["third_party"],',
    '"device": "Lone", "deviceFile": "lone.cl"',
  ])
    expect(text).toContain(line);
  expect(run("check --format json", folder).stdout).toBe(before);
  expect(run("init", folder)).toMatchObject({ status: 2, stderr: expect.stringContaining("there already") });
});

test("the JSON Schema accepts and refuses what the reader does", () => {
  const schema = JSON.parse(readFileSync(`${repository}/dist/structlens.schema.json`, "utf8"));
  const isValid = new Ajv({ strict: false }).compile(schema);
  const good = { hosts: ["dotnet-x64@8"], overrides: [{ side: "host", defines: ["A=1"] }], compileCommands: false };
  expect([good, { host: [] }, { devices: ["x86_64-linux"] }].map((each) => isValid(each))).toEqual([
    true,
    false,
    false,
  ]);
  expect(findings(configured(good, FAULTY))).toEqual(MISMATCH);
});
