import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/folder";

const MIRRORS = {
  "k.cl": "typedef struct { size_t count; uint flags; } heap; kernel void k(global heap *h) { h->count = 0; }",
  "host.c": `#include <stdint.h>
    typedef struct { uint32_t count; uint32_t flags; } heap_32;
    typedef struct { uint64_t count; uint32_t flags; } heap_64;
    const char *file = "k.cl"; heap_32 narrow; heap_64 wide;`,
};
const ILGPU = {
  "Program.cs": `using ILGPU; using ILGPU.Runtime;
    struct Cell { public int Age; }
    class Program {
      static void Step(Index1D i, ArrayView<Cell> cells) {}
      static void Run(Accelerator accelerator) { accelerator.LoadAutoGroupedStreamKernel<Index1D, ArrayView<Cell>>(Step); }
    }`,
};

test.each([
  ["mirrors for two address widths", MIRRORS, '["opencl64", "opencl32"]'],
  ["an ILGPU kernel", ILGPU, '["ilgpu"]'],
  ["no kernel", { "a.c": "int a;" }, undefined],
])("init suggests the devices that were checked, for %s", (_, files, devices) => {
  const folder = folderWith(files);
  expect(run("init", folder).status).toBe(0);
  expect(/"devices": (.*),/.exec(readFileSync(`${folder}/structlens.json`, "utf8"))?.[1]).toBe(devices);
});
