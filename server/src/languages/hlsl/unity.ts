import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Define } from "../../preprocessor/preprocessor";

/** What Unity's own headers and compiler define. They are not in a project's repository. */
export const UNITY_MACROS: readonly Define[] = [
  { name: "CBUFFER_START(name)", value: "cbuffer name {" },
  { name: "CBUFFER_END", value: "};" },
  { name: "GLOBAL_CBUFFER_START(name, slot)", value: "cbuffer name : register(slot) {" },
  { name: "SHADER_TARGET", value: "50" },
  { name: "SHADER_API_D3D11", value: "1", assumed: true },
  { name: "UNITY_COMPILER_HLSL", value: "1", assumed: true },
];

/** The code of one pass, and that which its file puts in front of every pass. */
export interface Pass {
  readonly prefix: readonly Source[];
  readonly main: Source;
}

/** A comment, a string, or a keyword around code. */
const MARK = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"|\b(?:(?:CG|HLSL)(PROGRAM|INCLUDE)|(ENDCG|ENDHLSL))\b/g;

const passesBySource = new WeakMap<Source, readonly Pass[]>();

/** The programs of a `.shader` file. Empty for a file that is not ShaderLab. */
export function passesIn(source: Source): readonly Pass[] {
  return cached(passesBySource, source, () => {
    if (!/\bEND(CG|HLSL)\b/.test(source.text)) return [];
    const shared: Source[] = [];
    const programs: Source[] = [];
    let open: { start: number; into: Source[] } | undefined;
    for (const { 0: text, 1: opener, 2: closer, index } of source.text.matchAll(MARK)) {
      if (opener) open = { start: index + text.length, into: opener === "INCLUDE" ? shared : programs };
      if (!closer || !open) continue;
      open.into.push(partOf(source, open.start, index));
      open = undefined;
    }
    const last = shared.at(-1);
    if (programs.length === 0 && last) return [{ prefix: shared.slice(0, -1), main: last }];
    return programs.map((main) => ({ prefix: shared, main }));
  });
}

function partOf(source: Source, start: number, end: number): Source {
  const text = source.text.slice(start, end);
  return { file: source.file, text, spanAt: (at, length) => source.spanAt(start + at, length) };
}
