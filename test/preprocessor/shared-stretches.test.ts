import { expect, test } from "vitest";
import { layout } from "../support/project";

// Long enough for the views of a file to share the text that holds it.
const FILLER = Array.from({ length: 200 }, (_, index) => `int filler${index}(void);`).join("\n");
const TARGETS = ["x86_64-linux", "x86_64-windows", "aarch64-linux"];

function sizesOnEachTarget(text: string): Record<string, number[]> {
  const project = { "a.c": text, "a.h": "#ifdef _WIN32\n#define COUNT 2\n#else\n#define COUNT 3\n#endif" };
  const sizes: Record<string, number[]> = {};
  for (const { name, size } of layout(project, { targets: TARGETS }).layouts)
    sizes[name] = [...(sizes[name] ?? []), size];
  return sizes;
}

test("text between includes, inside a conditional, follows the macros of each target", () => {
  const text = `#if 1
    #include "a.h"
    ${FILLER}
    struct First { char bytes[COUNT]; };
    #include <stddef.h>
    ${FILLER}
    #ifndef NEVER_DEFINED
    #define LENGTH 5
    #endif
    #else
    #define LENGTH 7
    #endif
    struct Last { char bytes[LENGTH]; };`;
  expect(sizesOnEachTarget(text)).toEqual({ First: [3, 2, 3], Last: [5, 5, 5] });
});

test("a macro's arguments may run on past the end of a shared stretch", () => {
  const text = `#include "a.h"
    #define RECORD(name, members) struct name { members };
    #if 1
    #include <stddef.h>
    ${FILLER}
    RECORD(Cut, char first;
    #endif
    char second;)
    struct Last { char bytes[4]; };`;
  expect(sizesOnEachTarget(text)).toEqual({ Cut: [2, 2, 2], Last: [4, 4, 4] });
});
