import { expect, test } from "vitest";
import { sharedEditor } from "../support/shared-editor";

// The figures are glslang's.
const editor = await sharedEditor();

const SHADER = `$0#version 450
struct Lamp { vec3 at; vec3 colour; };
layout(set = 0, binding = 0) uniform Scene { float weights[4]; mat3 normal; Lamp lamp; } scene;
void main() { gl_Position = vec4(scene.normal * scene.lamp.colour, 1); } // scene
`;

test("hover gives a member's strides, where it is declared and where it is used", async () => {
  await editor.load({ "a.vert": SHADER });
  expect(await editor.hover("a.vert", "float $0weights")).toContain("offset 0 · size 64 · align 16 · stride 16");
  expect(await editor.hover("a.vert", "scene.$0normal")).toContain("offset 64 · size 48 · align 16 · matrix stride 16");
  expect(await editor.hover("a.vert", "// $0scene")).toBeUndefined();
});

test("hover lays a block out under its API, and a struct under the packing of its block", async () => {
  await editor.load({ "a.vert": SHADER });
  expect(await editor.hover("a.vert", "} $0scene;")).toMatch(/Scene.*size 144.*on glsl-vulkan/s);
  expect(await editor.hover("a.vert", "$0Lamp lamp")).toMatch(/size 32.*on std140.*under std140 `vec3` aligns to 16/s);
  expect(await editor.hover("a.vert", "lamp.$0colour")).toContain("offset 16 · size 12");
});

test("inlay hints show padding and the strides that pad", async () => {
  await editor.load({ "a.vert": SHADER });
  const text = await editor.withInlays("a.vert");
  expect(text).toContain("vec3 at;«4 bytes of padding» vec3 colour;«4 bytes of tail padding»");
  expect(text).toContain("float weights[4];«stride 16» mat3 normal;«matrix stride 16» Lamp lamp; }");
});

test("an edit to an included file shows in the shader", async () => {
  await editor.load({
    "size.glsl": "#define COUNT 2\n",
    "a.comp": '#include "size.glsl"\nlayout(set = 0, binding = 0) buffer $0B { float a[COUNT]; };',
  });
  expect(await editor.hover()).toContain("size 8");
  await editor.replace("size.glsl", "2", "5");
  expect(await editor.hover()).toContain("size 20");
});

const PAIR = {
  "sky.cpp": `struct $0Sky { float eye[3]; float sun[3]; };
    void draw(Sky sky) { load("sky.frag"); glBufferData(0, sizeof sky, &sky, 0); }`,
  "sky.frag": `#version 450
    layout(std140) uniform Sky { vec3 eye; vec3 sun; };
    layout(std140) uniform Loose { float gain; vec2 at; };
    void main() { use(eye, sun); }`,
};
const lensesOf = async (name) => (await editor.lenses(name)).map(({ command }) => command.title);

test("the lens, the hover and the layout view hold a block against its twin", async () => {
  await editor.load(PAIR);
  expect(await lensesOf("sky.cpp")).toEqual(["24 bytes · differs from sky.frag on 4 hosts"]);
  expect(await lensesOf("sky.frag")).toEqual([
    "28 bytes · differs from sky.cpp on 4 hosts",
    expect.stringContaining("no twin found"),
  ]);
  expect(await editor.hover()).toContain("sky.frag");
  const { verdict, sides } = await editor.request("structlens/layout", editor.at("sky.frag", "uniform $0Sky"));
  expect(verdict).toEqual({ agrees: false, text: expect.stringContaining("under std140 'vec3' aligns to 16") });
  expect(sides.map(({ role, size }) => `${role} ${size}`)).toEqual(["host 24", "device 28"]);
});

test("a quick-fix in the shader edits the host, and an edit to the shader settles the problem too", async () => {
  await editor.load(PAIR);
  const [fix] = await editor.actions("sky.frag", "$0sun; }");
  expect(fix).toMatchObject({ title: "Align 'sun' to 16, in sky.cpp", isPreferred: true });
  await editor.replace("sky.frag", "vec3 sun;", "float sun, sunY, sunZ;");
  await editor.checked();
  expect(await lensesOf("sky.cpp")).toEqual(["24 bytes · matches sky.frag on 4 hosts"]);
});
