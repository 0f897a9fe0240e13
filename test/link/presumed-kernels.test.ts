import { describe, expect, test } from "vitest";
import { launchProject } from "../support/launch-project";
import { check, findings } from "../support/project";

const ERROR = ["error argument-mismatch"];
const faultsIn = (code) => findings(launchProject("cpp", code));

/** Its kernel comes by a way that cannot be followed. */
const TASK = `struct Task { Task(const char *label, const char *name); void load() { k = compiler().wait(id); }
    template <class V> void set(int i, const V &v) { SET(k, i, v); } void run() { RUN(k); } int id; cl_kernel k; };\n`;

describe.each([
  ["float", []],
  ["double", ERROR],
])("with a %s, a kernel is known by the name that went into", (type, expected) => {
  test.each([
    [
      "a member's constructor",
      `${TASK} struct App { App() : a("first", "scale"), b("second", "shift") {} Task a, b;
        void go(T v, cl_ulong n) { a.set(2, v); b.set(1, n); } };`,
    ],
    ["a function that gives the handle", 'cl_kernel find(const char *); void go(T v) { SET(find("scale"), 2, v); }'],
    [
      "a function that gives a pointer to its holder",
      `${TASK} Task *find(const char *); struct Parts { Task *a, *b; };
        struct App { App() : parts(new Parts()) { parts->a = find("scale"); parts->b = find("shift"); } Parts *parts;
          void go(T v) { parts->a->set(2, v); } };`,
    ],
    [
      "a function that fills a pointer",
      `${TASK} void build(Task **out, const char *name); struct App { Task *a, *b;
        void open() { build(&a, "scale"); build(&b, "shift"); } void go(T v) { a->set(2, v); } };`,
    ],
    [
      "the key of a table",
      `std::map<std::string, cl_kernel> all; void make(std::string name) { all[name] = fetch(name); }
        void go(T v) { SET(all["scale"], 2, v); }`,
    ],
  ])("%s", (_name, code) => expect(faultsIn(code.replaceAll(/\bT\b/g, type))).toEqual(expected));
});

test.each([
  [
    "an object with two kernels",
    `struct Two { Two(const char *name); cl_kernel main, helper; };
      void go(cl_ulong n) { Two two("scale"); SET(two.helper, 1, n); }`,
  ],
  [
    "a name that is only the start of one",
    `cl_kernel make(std::string name, std::string suffix) { return MAKE((name + suffix).c_str()); }
      void go(cl_ulong n) { SET(make("scale", typeName()), 1, n); }`,
  ],
  [
    "a variable that gets another kernel too",
    `cl_kernel k; void one() { k = find("scale"); } void two() { k = fallback(); } void go(cl_ulong n) { SET(k, 1, n); }`,
  ],
  [
    "a variable that gets a kernel which is out of sight too",
    `cl_kernel k; void one() { k = find("scale"); } void two() { k = find("other"); } void go(cl_ulong n) { SET(k, 1, n); }`,
  ],
  ["a call that is given the names of two kernels", 'void go(cl_ulong n) { SET(find("scale", "shift"), 1, n); }'],
  [
    "a label that is another kernel's name",
    `struct Job { Job(const char *label) { k = MAKE("shift"); } cl_kernel k; };
      void go(cl_ulong n) { Job job("scale"); SET(job.k, 1, n); }`,
  ],
])("nothing is presumed of %s", (_name, code) => expect(faultsIn(code)).toEqual([]));

describe("a class that is out of sight, and takes arguments by name", () => {
  const host = (calls) => `#include <toolkit.hpp>
    struct Shift : tk::Kernel { Shift() : Kernel("k.cl", "shift") {} void bind(cl_ulong wide, int narrow) { ${calls} } };
    struct Scale : tk::Kernel { Scale() : Kernel("k.cl", "scale") {} };`;

  test("is quiet where they suit", () =>
    expect(faultsIn(host('setArg("offset", wide); setArg("data", mem);'))).toEqual([]));

  test("draws a warning for another size", () =>
    expect(faultsIn(host('setArg("offset", narrow); setArg("data", mem);'))).toEqual(["warning argument-mismatch"]));

  test("draws a warning for a parameter that it is never given", () => {
    const [finding] = check(launchProject("cpp", host('setArg("start", wide); setArg("data", mem);'))).findings;
    expect(finding.severity).toBe("warning");
    expect(finding.message).toContain("short of argument 1 ('offset')");
  });
});
