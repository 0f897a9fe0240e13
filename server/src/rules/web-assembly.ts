import type { Source } from "../model/source";
import { findTarget } from "../targets/registry";
import type { Target } from "../targets/target";
import type { View } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";

const PATH_SAYS_SO = /(?:^|[/_.-])(?:wasm(?:32)?|emscripten)[/_.-]/i;
const INCLUDES_EMSCRIPTEN = /#\s*include\s*[<"]emscripten\b/;

/** A file's view on wasm32, if it looks written for that. Such a file asserts sizes that no default host has. */
export function webAssemblyViewOf(source: Source, workspace: Workspace): View | undefined {
  const looksSo = PATH_SAYS_SO.test(source.file.path) || INCLUDES_EMSCRIPTEN.test(source.text);
  return looksSo ? workspace.hostView(source, findTarget("wasm32") as Target) : undefined;
}
