import { afterAll, afterEach, expect } from "vitest";
import { Editor } from "./editor";

/** One server for a whole file of tests, none of which may make it log a fault. */
export async function sharedEditor() {
  const editor = await Editor.start();
  afterEach(() => expect(editor.heard.filter(([method]) => method === "window/logMessage")).toEqual([]));
  afterAll(() => editor.stop());
  return editor;
}

export const HOSTS = "x86_64-linux, x86_64-windows, aarch64-linux and aarch64-macos";

/** A host and a kernel that part at `colour`. */
export const LIGHTS = {
  "render.c": `#include <CL/cl.h>
typedef struct {
    cl_int kind;
    cl_float colour[4];
} Light;
Light lights[8];
const char *program = "shade.cl";
`,
  "shade.cl": `typedef struct {
    int kind;
    float4 colour;
} Light;
kernel void shade(global const Light *lights, float3 eye) { use(lights[get_global_id(0)].colour); }
`,
};
