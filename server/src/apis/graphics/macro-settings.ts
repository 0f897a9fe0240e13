import type { Assumption } from "../../model/certainty";
import { cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { shaderScriptsIn } from "../../workspace/shaders/scripts";
import type { ShaderView } from "../../workspace/shaders/shader-view";
import type { Workspace } from "../../workspace/workspace";
import type { GraphicsHost } from "./host";

const MOST_VALUES = 4;

/** How a project may set a macro for its shaders. */
export interface Setting {
  /** Those that are written out. A macro that is only named has "1". */
  readonly values: readonly string[];
  /** Somewhere it gets a value that only the build or the running program knows. */
  readonly isComputed: boolean;
}

/** Searches the build's scripts, and the hosts' strings, for the macros that they give to a shader's compiler. */
export class MacroSettings {
  private readonly known = new Map<string, Setting | null>();
  private scripts: readonly Source[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly hosts: readonly GraphicsHost[],
  ) {}

  /** Undefined if nothing names it, or the user has settled it. */
  of(macro: string, main: Source): Setting | undefined {
    const { project, defines } = this.workspace.flags;
    const flags = project.forFile(main, undefined);
    if (defines.some(({ name }) => name === macro) || flags.defines.some(({ name }) => name === macro))
      return undefined;
    return cached(this.known, macro, () => this.search(macro) ?? null) ?? undefined;
  }

  private search(macro: string): Setting | undefined {
    const { files, scripts } = this.workspace;
    this.scripts ??= shaderScriptsIn(files);
    const word = macro.replace(/\W/g, "");
    const name = new RegExp(`(?:-D|\\b)${word}\\b`, "g");
    const inHost = new RegExp(`(?:"|-D ?|define\\s+)${word}\\b`, "g");
    const inStrings = this.hosts.filter(
      ({ source, strings }) => source.text.includes(macro) && strings.some((text) => text.search(name) >= 0),
    );
    const followers = [
      ...this.scripts.flatMap(({ text }) => textsAfter(name, text)),
      // A shader's own text in a string tests the macro, and does not set it.
      ...inStrings.flatMap(({ source }) => textsAfter(inHost, source.text)),
    ];
    if (followers.length === 0) return scripts.mayDefine(macro) ? { values: ["1"], isComputed: true } : undefined;
    // `=8`, ` 8\n"` or `", "8"`
    const values = followers.map(
      (text) => /^(?:=| +|"\s*,\s*"?)(\d\w*(?=[\s"\\)},;]|$)|(?<=")\w+(?="))/.exec(text)?.[1],
    );
    const isBare = (text: string): boolean => /^(\s+[^\s"%{$]|\\n|"\s*[)};\n]|\s*$|\s*\n)/.test(text);
    const isComputed = followers.some((text, at) => values[at] === undefined && !isBare(text));
    return { values: unique(values.map((value) => value ?? "1")).slice(0, MOST_VALUES), isComputed };
  }
}

/**
 * Unity sets the macros that a shader's pragmas name. It also sets those of the platform, in headers that are not in the
 * project, and any other header that is missing may do the same.
 */
export function settingInShader({ macro, value }: Assumption, { options, unit }: ShaderView): Setting | undefined {
  if (!options.compiledWith || value !== undefined) return undefined;
  const word = macro.replace(/\W/g, "");
  const pragma = new RegExp(
    `#\\s*pragma\\s+(?:kernel|multi_compile|shader_feature)\\w*\\s.*?\\b${word}\\b(?:=(\\w+))?`,
    "g",
  );
  const values = unit.sources.flatMap(({ text }) => Array.from(text.matchAll(pragma), ([, own = "1"]) => own));
  if (values.length > 0) return { values: unique(values).slice(0, MOST_VALUES), isComputed: false };
  const isOfPlatform = options.compiledWith.isForUnity && /^(SHADER_|UNITY_)/.test(macro);
  const lacksHeader = unit.notes.some(({ kind }) => kind === "missing-include");
  return isOfPlatform || lacksHeader ? { values: ["1"], isComputed: !isOfPlatform } : undefined;
}

function textsAfter(pattern: RegExp, text: string): string[] {
  return Array.from(text.matchAll(pattern), ({ 0: { length }, index }) =>
    text.slice(index + length, index + length + 40),
  );
}
