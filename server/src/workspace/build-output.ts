import type { FileSystem } from "./file-system";
import { readText } from "./json-file";
import { basename, isUnder } from "./paths";

/** A folder, with the names in it and beside it. */
export interface Folder {
  readonly path: string;
  readonly names: readonly string[];
  readonly siblings: readonly string[];
}

/** What people write to describe a build. A folder that has one holds sources, whatever else a tool has left in it. */
const PROJECT_FILE =
  /^(CMakeLists\.txt|meson\.build|configure(\.ac|\.in)?|Makefile\.(am|in)|BUILD\.gn|SConstruct|Cargo\.toml|.*\.(pro|csproj|fsproj|vbproj))$/;
/** What CMake, Meson, Autoconf, qmake, GN, Xcode, NuGet and the .NET SDK leave at the top of their output. */
const LEFT_BY_TOOL =
  /^(CMakeCache\.txt|meson-private|meson-info|config\.status|\.qmake\.stash|args\.gn|XCBuildData|project\.assets\.json|.*\.deps\.json)$/;
/** These are also found among sources, so they count only in a folder that is named as output is. */
const LEFT_BY_BUILD = /^(build\.ninja|\.ninja_log|\.ninja_deps|.*\.(tlog|pdb))$/;
const OUTPUT_NAME = /^(_?build|builddir|out|cmake-build|debug|release|relwithdebinfo|minsizerel)([-_.].*)?$/i;
const CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55";

/**
 * What shows a folder to be a build's output: the name of an entry in it, or "" where its own name and place do.
 * Undefined for a folder of sources, which includes one that was built in place.
 */
export function signOfBuildOutput({ path, names, siblings }: Folder, fs: FileSystem): string | undefined {
  const own = basename(path);
  if (names.some((name) => PROJECT_FILE.test(name))) return undefined;
  if (own === "CMakeFiles") return "";
  if (/^(bin|obj)$/.test(own) && siblings.some((name) => /\.(cs|fs|vb)proj$/.test(name))) return "";
  if (own.startsWith("bazel-") && fs.realPath(path).includes("/execroot/")) return "";
  if (names.includes("CMakeCache.txt") && holdsItsSources(textOf(`${path}/CMakeCache.txt`, fs))) return undefined;
  if (names.includes("CACHEDIR.TAG") && textOf(`${path}/CACHEDIR.TAG`, fs).startsWith(CACHE_TAG)) return "CACHEDIR.TAG";
  const isNamedSo = OUTPUT_NAME.test(own);
  return names.find((name) => LEFT_BY_TOOL.test(name) || (isNamedSo && LEFT_BY_BUILD.test(name)));
}

/** As after `cmake -S src -B .`. The cache's own paths are compared, since the tree may have been moved. */
function holdsItsSources(cache: string): boolean {
  const [build, sources] = ["CMAKE_CACHEFILE_DIR", "CMAKE_HOME_DIRECTORY"].map((key) =>
    new RegExp(`^${key}:\\w+=(.+)`, "m").exec(cache)?.[1]?.toLowerCase(),
  );
  return build !== undefined && sources !== undefined && isUnder(build, sources);
}

function textOf(path: string, fs: FileSystem): string {
  try {
    return readText(path, fs);
  } catch {
    return "";
  }
}
