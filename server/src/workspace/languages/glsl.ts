import { blockTargets, glslTargets } from "../../targets/shaders";
import { extensionOf } from "../paths";
import { isOnlyGlsl, showsGlsl, showsHlsl } from "../shaders/glsl-text";
import { inspectShaders, listShaderRecords } from "../shaders/inspector";
import { unclosedCommentIn } from "../source-text";
import type { SourceLanguage } from "./language";

const OWN_EXTENSIONS = ".vert .frag .comp .geom .tesc .tese .rgen .rchit .rahit .rmiss .rint .rcall".split(" ");
/** Models, F# and much else go by these too. */
const SHARED_EXTENSIONS = ".mesh .task .vs .fs .gs .tcs .tes .vsh .fsh .gsh .csh .vp .fp .shader".split(" ");

export const glsl: SourceLanguage = {
  id: "glsl",
  label: "GLSL",
  extensions: [...OWN_EXTENSIONS, ...SHARED_EXTENSIONS],
  // A `.glsl` file that nothing includes is read alone, as any header is.
  headerExtensions: [".glsl", ".glslh", ".glsli", ".glslinc"],
  sharedExtensions: SHARED_EXTENSIONS,
  editorIds: ["glsl"],
  roles: ["device"],
  defaultTargets: blockTargets,
  isCompiledFor: (target) => glslTargets.includes(target),
  recognises: (source, byName) => (byName === undefined || byName.isHeader) && isOnlyGlsl(source),
  disowns: (source) =>
    SHARED_EXTENSIONS.includes(extensionOf(source.file.path)) ? !showsGlsl(source) : showsHlsl(source),
  family: {
    id: "glsl",
    isPreprocessed: true,
    hasRewrites: false,
    unclosedCommentIn,
    list: listShaderRecords,
    inspect: inspectShaders,
  },
};
