import { expect, test } from "vitest";
import { findings } from "../support/project";

const WARNING = ["warning unchecked-promotion"];
const KERNELS = `
  #include <assert.h>
  #include <stdint.h>
  template <class T, int N> struct alignas(sizeof(T) * N) Pack { T lane[N]; };
  template <int N, class T> __global__ void copy(T *to, const T *from) {
    reinterpret_cast<Pack<T, N> *>(to)[threadIdx.x] = reinterpret_cast<const Pack<T, N> *>(from)[threadIdx.x];
  }
  #define WIDE copy<4><<<1, n>>>(to, from)
  #define NARROW copy<1><<<1, n>>>(to, from)`;
const library = (code, rest = "") => ({
  "copy.cu": `${KERNELS}\ntemplate <class T> void move_all(T *to, const T *from, int n) { ${code} }\n${rest}`,
});
const CHOICE = "if (n % 4 == 0) WIDE; else NARROW;";

test.each([
  CHOICE,
  "if (n % 4 == 0) hipLaunchKernelGGL((copy<4>), 1, n, 0, 0, to, from); else NARROW;",
  "if (n & 3) { NARROW; return; } WIDE;",
  "int width = n % 4 == 0 ? 4 : 1; switch (width) { case 4: WIDE; break; default: NARROW; }",
  "bool fits = n % 4 == 0; if (fits) WIDE; else cudaMemcpy(to, from, n, cudaMemcpyDefault);",
  "if (n % 4 == 0 && (uintptr_t)to % 16 == 0) WIDE; else NARROW;",
  "if (n % 4 == 0 && ((uintptr_t)to | (uintptr_t)from) % sizeof(T) == 0) WIDE; else NARROW;",
  "if (n % 4 == 0 && ((uintptr_t)to | (uintptr_t)from) % 16 == 0) WIDE; else if (n % 2 == 0) copy<2><<<1, n>>>(to, from); else NARROW;",
])("%s is reported", (code) => {
  expect(findings(library(code))).toEqual(WARNING);
});

test.each([
  "WIDE;",
  "if (n % 4 != 0) return; WIDE;",
  "if (n % 4 == 0 && (((uintptr_t)to | (uintptr_t)from) & 15) == 0) WIDE; else NARROW;",
  "if (n % 4 || (size_t)to % 16 || (size_t)from % 16) NARROW; else WIDE;",
  `assert((uintptr_t)to % 16 == 0 && (uintptr_t)from % 16 == 0); ${CHOICE}`,
  "auto fits = [](const void *p) { return uintptr_t(p) % 16 == 0; }; if (n % 4 == 0 && fits(to) && fits(from)) WIDE; else NARROW;",
  "if (n % 4 == 0 && (size_t)to / 4 % 4 == 0 && ((size_t)from >> 4 << 4) == (size_t)from) WIDE; else NARROW;",
  "if (n % 4 == 0 && can_widen(to, from)) WIDE; else NARROW;",
])("%s is not", (code) => {
  expect(findings(library(code))).toEqual([]);
});

test.each([
  ["a, b", []],
  ["a, other()", []],
  ["a + 1, b", WARNING],
])("the only caller passes %s", (pointers, expected) => {
  const main = `float *other(); int main(int n) { float *a, *b; cudaMalloc(&a, 64); cudaMalloc(&b, 64); move_all(${pointers}, n); }`;
  expect(findings(library(CHOICE, main)).filter((each) => each.includes("promotion"))).toEqual(expected);
});

test.each([
  ["if (flag && n % 4 == 0) WIDE; else NARROW;", []],
  [`if (flag) { ${CHOICE} } else NARROW;`, []],
  [`if (flag) { ${CHOICE} } else { ${CHOICE} }`, WARNING],
])("a caller's flag may vouch for the alignment, whatever its name: %s", (code, expected) => {
  const text = `${KERNELS}\nvoid move_all(float *to, const float *from, int n, bool flag) { ${code} }`;
  expect(findings({ "copy.cu": text })).toEqual(expected);
});

test("a typedef may hide that a parameter is a pointer", () => {
  const text = `${KERNELS}\ntypedef float *data;\nvoid move_all(data to, data from, int n) { ${CHOICE} }`;
  expect(findings({ "copy.cu": text })).toEqual(WARNING);
});
