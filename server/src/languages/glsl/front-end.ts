import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { type Define, Preprocessor, type Request } from "../../preprocessor/preprocessor";
import { Splitter, type Statement } from "./splitter";
import { GlslUnit } from "./unit";

const EXTENSION_NAME = /\bGL_[A-Z]{2,}_\w+/g;

export interface ShaderRequest extends Pick<Request<Statement>, "main" | "prefix" | "target" | "defines" | "search"> {
  /** The files that it may include. */
  readonly reached: Iterable<Source>;
}

/** Reads GLSL sources into units. */
export class GlslFrontEnd {
  private readonly preprocessor = new Preprocessor<Statement>();

  /** Throws `Unresolved` when the input passes a limit. */
  read(request: ShaderRequest): GlslUnit {
    const { main, reached, target } = request;
    const defines = [...versionMacrosOf(main), ...[...reached].flatMap(extensionsTestedIn), ...request.defines];
    const consumer = new Splitter();
    const root = this.preprocessor.run({ ...request, defines, consumer, cpp: false, rememberMain: false });
    return new GlslUnit(root, "VULKAN" in target.macros, (block) => this.preprocessor.expandBlock(root, block));
  }
}

/** A host often adds the `#version` line itself, and the version is then only assumed. */
function versionMacrosOf(main: Source): Define[] {
  const line = outlineOf(main).directives.find(({ name }) => name === "version");
  const [, version, profile] = /^(\d+)\s*(\w*)/.exec(line?.operandText ?? "") ?? [];
  if (version === undefined) return [{ name: "__VERSION__", value: "460", assumed: true }];
  const flags = profile === "es" || version === "100" ? ["GL_ES", "GL_es_profile"] : ["GL_core_profile"];
  if (profile === "compatibility") flags.push("GL_compatibility_profile");
  return [{ name: "__VERSION__", value: version }, ...flags.map((name) => ({ name, value: "1" }))];
}

/** A compiler defines the name of every extension that it knows, enabled or not. */
function extensionsTestedIn(source: Source): Define[] {
  const tests = outlineOf(source).directives.filter(({ name }) => /^(el)?if/.test(name));
  const names = tests.flatMap(({ operandText }) => operandText.match(EXTENSION_NAME) ?? []);
  return names.filter((name) => /[a-z]/.test(name)).map((name) => ({ name, value: "1", assumed: true }));
}
