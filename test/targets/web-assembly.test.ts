import { expect, test } from "vitest";
import { findings } from "../support/project";

const asserting = (bytes: number) =>
  `struct Model { const char *a, *b; };\nstatic_assert(sizeof(Model) == ${bytes}, "");`;
const FAULT = ["error assertion-failed"];

test("a file for WebAssembly may assert what holds there", () => {
  expect(findings({ "wasm/main.cc": asserting(8) })).toEqual([]);
  expect(findings({ "main.cc": `#include <emscripten/bind.h>\n${asserting(8)}` })).toEqual([]);
});

test("but not what holds nowhere, nor on a host that is named, and no other file may", () => {
  expect(findings({ "wasm/main.cc": asserting(12) })).toEqual(FAULT);
  expect(findings({ "wasm/main.cc": asserting(8) }, { hosts: ["x86_64-linux"] })).toEqual(FAULT);
  expect(findings({ "native/main.cc": asserting(8) })).toEqual(FAULT);
});
