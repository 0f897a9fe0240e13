import { addTo, bestBy, cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { basename, nearness } from "../../workspace/paths";
import type { GraphicsHost } from "./host";

/** What a build adds to a shader's name, for the compiled file or for the array that holds it. */
const BUILT = new Set(
  "spv spirv sprv spir h hpp inc inl glsl bin data len size src source code bytes hlsl cso dxil dxbc fxc fxo".split(
    " ",
  ),
);
const STAGES = new Map([
  ["vertex", "vert"],
  ["vs", "vert"],
  ["fragment", "frag"],
  ["fs", "frag"],
  ["compute", "comp"],
  ["cs", "comp"],
]);
/** An identifier with a stage or one of those endings. */
const MAY_BE_GENERATED =
  /\b\w+(?:_(?:spv|spirv|data|len|size|src|source|code|bytes|glsl|vert|frag|comp)|Spv|Vert|Frag|Comp)\b/gi;
/** A name that fits more files than this equally well ties none. */
const MOST_NAMESAKES = 4;

/** Tells which shader files a host means, by a file's name, by that of its `.spv`, or by that of a generated array. */
export class ShaderNames {
  private readonly byName = new Map<string, Source[]>();
  private readonly byStem = new Map<string, Source[]>();
  private readonly byStage = new Map<string, Source[]>();
  private readonly meant = new Map<string, readonly Source[]>();

  private readonly hasHlsl: boolean;

  constructor(
    files: readonly Source[],
    private readonly isHlsl: (source: Source) => boolean,
  ) {
    this.hasHlsl = files.some(isHlsl);
    for (const source of files) {
      const name = basename(source.file.path).replace(/\.(glsl|hlsl)$/i, "");
      const stem = name.replace(/\.\w+$/, "");
      addTo(this.byStem, partsOf(stem).join(), source);
      if (stem === name) continue;
      addTo(this.byName, partsOf(name).join(), source);
      addTo(this.byStage, partsOf(name).at(-1) ?? "", source);
    }
  }

  /** For each shader that a host means, what completes "the host ...". */
  tiesOf(host: GraphicsHost): Map<Source, string> {
    const { source } = host;
    const included = outlineOf(source).directives.flatMap(({ name, operandText }) =>
      name === "include" && /spv|spirv|\.(vert|frag|comp)\b/.test(operandText) ? operandText.replace(/["<>]/g, "") : [],
    );
    const ties = new Map<Source, string>();
    for (const word of new Set(host.code.match(MAY_BE_GENERATED)))
      for (const shader of this.meantBy(word, source)) ties.set(shader, `names '${word}'`);
    // `CompiledShaders/Blur.h` and `Effect_Entry.inc`, which Direct3D's compilers write.
    for (const text of this.hasHlsl ? host.absentHeaders : [])
      for (const shader of this.meantBy(text, source).filter(this.isHlsl)) ties.set(shader, `includes '${text}'`);
    for (const text of new Set([...included, ...host.strings]))
      for (const shader of this.meantBy(text, source)) ties.set(shader, "names the shader's file");
    return ties;
  }

  /** The shaders that a string or an identifier in a host's file stands for. */
  meantBy(text: string, host: Source): readonly Source[] {
    if (text.length > 200 || !/^[\w./\\%{}:-]+$/.test(text)) return [];
    const folders = text.toLowerCase().split(/[/\\]+/);
    const name = text.slice(text.length - (folders.pop() ?? "").length);
    const namesakes = cached(this.meant, name, () => this.named(name));
    if (namesakes.length < 2) return namesakes;
    const hostFolders = new Set(host.file.path.toLowerCase().split(/[/.]/));
    const foldersOf = ({ file }: Source): string[] => file.path.toLowerCase().split("/").slice(0, -1);
    const byText = bestBy(namesakes, (each) => sharedEndOf(folders, foldersOf(each)));
    // Shaders may lie in a tree of their own, in a folder that is called as the host's is.
    const byHost = bestBy(byText, (each) => new Set(foldersOf(each).filter((folder) => hostFolders.has(folder))).size);
    const best = bestBy(byHost, ({ file }) => Math.ceil(nearness(host.file.path, file.path) / 1000));
    return best.length <= MOST_NAMESAKES ? best : [];
  }

  private named(name: string): readonly Source[] {
    const all = partsOf(name);
    const parts = all.slice(0, all.findLastIndex((part) => !BUILT.has(part)) + 1);
    for (const written of [all, parts]) {
      const exact = this.byName.get(written.join()) ?? this.byStem.get(written.join());
      if (exact) return exact;
    }
    // `g_shaders_blur_frag_spv`
    for (let start = 1; start < parts.length - 1 && !name.includes("."); start++) {
      const ending = this.byName.get(parts.slice(start).join());
      if (ending) return ending;
    }
    if (parts.length === all.length) return [];
    // `vert.spv`, which is what glslang calls its output.
    if (parts.length === 1 && name.includes(".")) return this.byStage.get(parts.join()) ?? [];
    // `blur_f16_data`, one of several builds of a shader.
    for (let end = parts.length - 1; end > 0; end--) {
      const built = this.byStem.get(parts.slice(0, end).join());
      if (built) return built;
    }
    return [];
  }
}

function partsOf(name: string): string[] {
  const words = name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+/g) ?? [];
  return words.map((word) => word.toLowerCase()).map((word) => STAGES.get(word) ?? word);
}

function sharedEndOf(first: readonly string[], second: readonly string[]): number {
  let count = 0;
  while (count < first.length && first.at(-count - 1) === second.at(-count - 1)) count++;
  return count;
}
