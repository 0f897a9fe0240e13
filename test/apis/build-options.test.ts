import { describe, expect, test } from "vitest";
import { check, findings, twins } from "../support/project";

const project = (build, { kernel = "", ...others } = {}) => ({
  "main.c": `#define LEN 8\n#define STR_(x) #x\n#define STR(x) STR_(x)\nenum { HALF = LEN / 2 };
    typedef struct { int data[LEN]; int end; } Job; Job job;
    void f(int n) { char o[99]; load("k.cl"); ${build} }`,
  "k.cl": `${kernel}\ntypedef struct { int data[LEN]; int end; } Job; kernel void k(global Job *jobs) { jobs[1].end = 0; }`,
  ...others,
});
const BUILD = "clBuildProgram(p, 0, 0, o, 0, 0);";
const DEFAULT = "#ifndef LEN\n#define LEN 4\n#endif";

test.each([
  ["a literal", (n) => `clBuildProgram(p, 0, 0, "-cl-mad-enable -D LEN=${n === "LEN" ? 8 : 4}", 0, 0);`],
  ["a stringised macro", (n) => `clBuildProgram(p, 0, 0, "-DLEN=" STR(${n === "LEN" ? n : 4}), 0, 0);`],
  ["a format", (n) => `snprintf(o, sizeof o, "-DA=%s -DLEN=%zu", "x", (size_t)${n}); ${BUILD}`],
  ["a join", (n) => `s = "-DLEN=" + std::to_string(${n}); ${BUILD}`],
  ["a stream", (n) => `s << "-DLEN=" << ${n} << " -w"; ${BUILD}`],
])("options are read from %s", (_form, build) => {
  expect(twins(project(build("LEN")))).toEqual(["Job ~ Job: agree"]);
  expect(findings(project(build("HALF")))).toEqual(["error layout-mismatch Job.end"]);
});

test("one kernel gets other values from each host", () => {
  const other =
    'typedef struct { int data[2]; int end; } Job; Job j; void g() { load("k.cl"); clBuildProgram(p, 0, 0, "-DLEN=2", 0, 0); }';
  expect(twins(project('clBuildProgram(p, 0, 0, "-DLEN=8", 0, 0);', { "other.c": other }))).toEqual([
    "Job ~ Job: agree",
    "Job ~ Job: agree",
  ]);
});

test("options come from shared code when the host does not build the program itself", () => {
  const shared = 'void build(cl_program p) { clBuildProgram(p, 0, 0, "-DLEN=4", 0, 0); }';
  expect(findings(project("build(p);", { "util.c": shared }))).toEqual(["error layout-mismatch Job.end"]);
});

test("a default that nothing overrides is a fault", () => {
  expect(findings(project(BUILD, { kernel: DEFAULT }))).toEqual(["error layout-mismatch Job.end"]);
});

test.each([
  ["a value that is known only at run time", project(`sprintf(o, "-DLEN=%d", n); ${BUILD}`, { kernel: DEFAULT })],
  [
    "a local that hides a constant",
    project(`int HALF = n; sprintf(o, "-DLEN=%d", HALF); ${BUILD}`, { kernel: DEFAULT }),
  ],
  ["a choice between values", project(`if (n) strcpy(o, "-DLEN=4"); else strcpy(o, "-DLEN=8"); ${BUILD}`)],
  ["a name that is made at run time", project(`sprintf(o, "-D%s=%d", name, n); ${BUILD}`, { kernel: DEFAULT })],
  [
    "a #define that the host writes in front",
    project(`sprintf(o, "#define LEN %d\\n", n); ${BUILD}`, { kernel: DEFAULT }),
  ],
  ["a macro that the build scripts set", project(BUILD, { kernel: DEFAULT, Makefile: "CLFLAGS = -DLEN=$(LEN)" })],
  [
    "options that another file returns",
    project(`strcpy(o, options()); ${BUILD}`, {
      kernel: DEFAULT,
      "util.c": 'const char *options() { return "-DLEN=8"; }',
    }),
  ],
  ["a name that is given to a helper", project(`add_define(o, "LEN", 8); ${BUILD}`, { kernel: DEFAULT })],
  ["a generated header", project(BUILD, { kernel: `#include "config.h"\n${DEFAULT}` })],
])("%s proves no fault", (_what, files) => {
  expect(check(files)).toMatchObject({
    findings: [{ severity: "info", code: "unresolved-layout", message: expect.stringContaining("LEN") }],
    summary: { pairs: 1, unresolved: 1 },
  });
});

test("-D on the command line settles an unknown value", () => {
  const files = project(`sprintf(o, "-DLEN=%d", n); ${BUILD}`, { kernel: DEFAULT });
  expect(twins(files, { defines: ["LEN=8"] })).toEqual(["Job ~ Job: agree"]);
});

test("a doubtful macro that does not shape the type leaves the fault an error", () => {
  const kernel = "#ifndef DEBUG\n#define LEN 4\n#else\n#define LEN 4\n#endif";
  expect(findings(project(BUILD, { kernel, Makefile: "CFLAGS = -DDEBUG" }))).toEqual(["error layout-mismatch Job.end"]);
});

test.each([
  ["CMakeLists.txt", `add_compile_definitions(JOB_\${SIZE})`, "unresolved"],
  ["CMakeLists.txt", `foreach(name JOB_LONG OTHER)\nadd_compile_definitions(\${name})\nendforeach()`, "unresolved"],
  ["Makefile", "CFLAGS += -DJOB_$(SIZE)", "unresolved"],
  ["Makefile", "NAMES = JOB_LONG\nCFLAGS += $(addprefix -D,$(NAMES))", "unresolved"],
  ["meson.build", "args = '-DJOB_' + get_option('size')", "unresolved"],
  ["Makefile", "CFLAGS += -DUSE_$(BACKEND) -D$(MODE)", "diverge"],
])("a macro's name may be put together in %s: %s", (script, text, status) => {
  const kernel = "#ifdef JOB_LONG\n#define LEN 8\n#else\n#define LEN 4\n#endif";
  expect(twins(project(BUILD, { kernel, [script]: text }))).toEqual([`Job ~ Job: ${status}`]);
});

test.each([
  'define(code, "LEN", VALUE);',
  'defines["LEN"] = intToString(VALUE);',
  'Option options[] = { {"WIDTH", 3}, {"LEN", VALUE} };',
])("a macro that the kernel needs gets the value beside its name in %s", (build) => {
  expect(twins(project(build.replace("VALUE", "LEN")))).toEqual(["Job ~ Job: agree"]);
  expect(findings(project(build.replace("VALUE", "HALF")))).toEqual(["error layout-mismatch Job.end"]);
});

test.each([
  'define(code, "LEN", n);',
  'if (n) define(code, "LEN", HALF); else define(code, "LEN", LEN);',
  'setting("LEN", 1, 64);',
])("it gets none from %s", (build) => {
  expect(twins(project(build))).toEqual(["Job ~ Job: unresolved"]);
});

describe("kernels that an option of the host switches on", () => {
  const files = (guard: string, option: string): string => `
    //- all.cl
    kernel void plain(global int *out) { *out = 0; }
    ${guard}
    #include "sieve.cl"
    #endif
    //- sieve.cl
    typedef struct { long base; int step; } Range;
    kernel void sieve(global Range *ranges, long limit) { ranges[1].step = limit; }
    //- main.c
    #include <CL/cl.h>
    typedef struct { cl_int base, step; } Range;
    void run(cl_program program, Range *ranges, int mode) {
      char options[99] = "-I.";
      if (mode) ${option};
      load("all.cl");
      clBuildProgram(program, 0, 0, options, 0, 0);
      clSetKernelArg(clCreateKernel(program, "sieve", 0), 1, sizeof mode, &mode);
    }`;

  test.each([
    ["#ifdef SIEVE", 'strcat(options, " -DSIEVE")'],
    ["#ifndef SIEVE\n#else", 'strcat(options, " -DSIEVE")'],
    ["#if MODE == 3", 'sprintf(options, "-DMODE=%d", mode)'],
    ["#if defined A && defined B", 'strcat(options, " -DA -DB")'],
  ])("are checked under %s", (guard, option) => {
    expect(findings(files(guard, option))).toEqual(["error layout-mismatch Range.base", "error argument-mismatch"]);
  });

  test("are not those under a macro that it never sets", () => {
    expect(twins(files("#ifdef OLD", 'strcat(options, " -DSIEVE")'))).toEqual([]);
  });
});

test("a call that spells its options out is taken at its word, whatever its other arguments are", () => {
  const files = (devices: string): string => `
    //- k.cl
    typedef struct {
    #ifdef WIDE
      long id;
    #else
      int id;
    #endif
    } Item;
    kernel void step(global Item *items) { items[1].id = 0; }
    //- other.c
    const char *flags = "-DWIDE";
    //- main.c
    typedef struct { long long id; } Item;
    void run(Item *items) { clBuildProgram(load("k.cl"), 1, ${devices}, "", 0, 0); }`;
  for (const devices of ["devices", "pick(first, second)"])
    expect(findings(files(devices))).toEqual(["error layout-mismatch Item.id"]);
});
