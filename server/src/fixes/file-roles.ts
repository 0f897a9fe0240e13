import { kindOf } from "../workspace/languages/registry";
import { basename, extensionOf } from "../workspace/paths";

/**
 * What a file is for, by its name. One that is not known is a `program`, which may do anything with a source or a type.
 * - `source` is C or C++, and is searched for uses;
 * - `make`, `shell` and `cmake` are scripts whose commands are read, and a `list` only names what is to be compiled;
 * - `data` may pin a file, but a type's name means nothing in it;
 * - `prose` is for people, and what is `inert` is not read at all.
 */
export type FileRole = "source" | "make" | "shell" | "cmake" | "list" | "data" | "prose" | "inert" | "program";

const INERT =
  /\.(png|jpe?g|gif|bmp|tga|tiff?|ico|svg|webp|hdr|exr|dds|ktx2?|p[pgf]m|psd|obj|mtl|ply|stl|off|fbx|dae|gltf|glb|blend|vtk|vdb|wav|mp[34]|ogg|avi|mov|ttf|otf|pdf|docx?|pptx?|xlsx?|zip|gz|xz|bz2|7z|tar|bin|raw|dat|csv|tsv|np[yz]|h5|mat|onnx|pt|safetensors|o|a|so|lib|dll|dylib|exe|pdb|ptx|cubin|spv|log|sarif|meta)$/i;

/** The settings of editors, of git and of this tool. */
const SETTINGS =
  /\/\.(vscode|idea|vs)\/|\/\.(git(ignore|attributes|modules)|editorconfig|clang[\w-]*|\w+ignore)$|\/\.?structlens[^/]*$|\/(CODEOWNERS|Doxyfile[^/]*)$/;

const ROLES_BY_NAME: readonly [RegExp, FileRole][] = [
  [/^(gnu)?makefile(\..*)?$|\.(mk|mak|am)$/i, "make"],
  [/^cmakelists\.txt$|\.cmake(\.in)?$/i, "cmake"],
  [/\.(sh|bash|bat|cmd|ya?ml)$|^(justfile|dockerfile|configure)$/i, "shell"],
  [
    /\.(\w*proj|props|targets|filters|user|slnx?|pr[oi]|cbp|bazel|bzl|gypi?|gni?|ninja)$|^(meson\.build|BUILD|compile_commands\.json|compile_flags\.txt)$/,
    "list",
  ],
  [
    /\.(md|markdown|rst|adoc|org|tex|html?|dox)$|^(readme|changelog|changes|news|todo|licen[cs]e|copying)(\.txt)?$/i,
    "prose",
  ],
  [/\.(json|xml|toml|ini|cfg|conf|config|txt|lock|resx|css|plist)$|^[^.]*$/i, "data"],
];

export function roleOf(path: string): FileRole {
  if (kindOf(path)?.language.family.isPreprocessed) return "source";
  if (INERT.test(extensionOf(path)) || SETTINGS.test(path)) return "inert";
  return ROLES_BY_NAME.find(([name]) => name.test(basename(path)))?.[1] ?? "program";
}
