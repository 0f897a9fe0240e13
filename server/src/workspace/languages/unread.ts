import { extensionOf } from "../paths";

/** The extensions of shading and kernel languages. Those that `registry.ts` knows are read; the others are only counted. */
const DEVICE_EXTENSIONS = new Set(
  [
    ".wgsl .metal .slang .ispc .sksl .gdshader .cg",
    ".glsl .vert .frag .comp .geom .tesc .tese .rgen .rchit .rahit .rmiss .rint .rcall",
    ".hlsl .hlsli .fx .fxh .compute .cginc .usf .ush",
  ].flatMap((line) => line.split(" ")),
);

export function isUnreadDeviceSource(path: string): boolean {
  return DEVICE_EXTENSIONS.has(extensionOf(path));
}

/** The name suggests a kernel, and does not say in which language. A Dockerfile or a Makefile may end so too. */
export function mayBeKernelSource(path: string): boolean {
  return /\.(kernel|krn|clcpp)$/.test(path) && !/(file|config)\.\w+$/i.test(path);
}
