import type { Source } from "../../model/source";
import type { Files } from "../files";
import { isBuildScript } from "../languages/registry";

/** Shaders are often compiled by a script of their own, or from a list. */
const OTHER_SCRIPT = /\.(py|sh|bat|cmd|ps1|lua|cfg|csproj|targets|gradle)$|shader[^/]*\.(json|txt|ya?ml|toml)$/i;

/** The files that may give a shader's compiler its options. */
export function shaderScriptsIn(files: Files): Source[] {
  return files.project
    .filter((path) => (isBuildScript(path) || OTHER_SCRIPT.test(path)) && files.isShortText(path))
    .flatMap((path) => files.source(path) ?? []);
}
