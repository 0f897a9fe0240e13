import { describe, expect, test } from "vitest";
import { check, findings, twins } from "../support/project";

test("a kernel string past the limit is named, and the file's other kernels are checked", () => {
  const kernel = (name) => `"typedef struct { int a; float4 b; } S; kernel void ${name}(global S *s) { s[1] = s[0]; }"`;
  const { findings, problems } = check({
    "k.c": `const char *large = ${kernel("large")} "${" ".repeat(2e6)}";
      const char *small = ${kernel("small")};
      typedef struct { int a; float b[4]; } S; S all[2];`,
  });
  expect(problems).toEqual([{ file: "k.c", reason: "line 1: a string has more than 2000000 characters" }]);
  expect(findings).toMatchObject([{ code: "unread-source" }, { code: "layout-mismatch", member: "b" }]);
});

// `Cell` is 8 bytes on the hosts, and on the device 8 with `float` and 16 with `double` (clang 19).
const CELL = "struct Cell { float mass, heat; }; Cell cells[4];";

describe("stringised pieces with directives between them", () => {
  const project = (defines: string) => `
    //- code.cpp
    #define R(...) std::string(" " #__VA_ARGS__ " ")
    std::string code() { return R(
      float square(float x) { return x * x; }
    )+"#ifdef WIDE"+R(
      typedef struct { double mass, heat; } Cell;
    )+"#else"+R(
      typedef struct { amount mass, heat; } Cell;
    )+"#endif"+R(
      kernel void step)+"("+R(global Cell *cells
    )+"#ifdef FORCE"+R(, float force)+"#endif"+R(
    )+") {"+R( cells[get_global_id(0)].heat = 0; }
    );}
    //- main.cpp
    #include <CL/cl.h>
    ${CELL}
    std::string defines() { return ${defines}; }
    void run(cl_program program) { clCreateKernel(program, "step", 0); }`;

  test("take their macros from the host that names the kernel", () => {
    expect(twins(project('"\\n#define amount float"'))).toEqual(["Cell ~ Cell: agree"]);
    expect(findings(project('"\\n#define amount double"'))).toEqual(["error layout-mismatch Cell.mass"]);
  });
});

describe("raw strings that a host includes", () => {
  const project = (amount: string, compile = "") => ({
    "kernels/common.opencl": `R"(\n#ifndef BITS\n#define BITS 32\n#endif\n${amount}\n)"`,
    "kernels/types.opencl": 'R"(\ntypedef struct { amount mass, heat; } Cell;\n)"',
    "kernels/step.opencl": 'R"(\n__kernel void step(__global Cell *cells) { cells[get_global_id(0)].heat = 0; }\n)"',
    "backend.hpp": `#ifdef OPENCL_API\n#include <CL/cl.h>\n${CELL}\n#endif`,
    "compile.cpp": `std::string whole(std::string own, int bits) {
      std::string header;
      ${compile}
      header +=
      #include "kernels/common.opencl"
      ;
      return header + own; }`,
    "step.cpp": `#include "backend.hpp"
      struct Step : Routine { Step(); };
      Step::Step() : Routine({
      #include "kernels/types.opencl"
      #include "kernels/step.opencl"
      }) { upload(cells, sizeof(Cell)); }`,
  });
  const BY_BITS = "#if BITS == 32\ntypedef double amount;\n#else\ntypedef float amount;\n#endif";

  test("follow the prelude that shared code puts in front", () => {
    expect(twins(project("typedef float amount;"))).toEqual(["Cell ~ Cell: agree"]);
    expect(findings(project(BY_BITS))).toEqual(["error layout-mismatch Cell.mass"]);
  });

  test("are in doubt about the macros which that code defines at run time", () => {
    const compile = 'if (bits) { header += "#define BITS " + std::to_string(bits) + "\\n"; }';
    expect(twins(project(BY_BITS, compile))).toEqual(["Cell ~ Cell: unresolved"]);
  });

  test("do not borrow the strings of a host that has its own program", () => {
    const compile = 'load("other.cl");';
    const files = { ...project("typedef double amount;", compile), "other.cl": "kernel void other() {}" };
    expect(findings(files).filter((each) => each.startsWith("error"))).toEqual([]);
  });
});
