import { nameOf } from "../../languages/csharp/syntax";
import { type Code, lastWordOf, nodesIn } from "../../languages/csharp/tree";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { Token } from "../../model/token";
import type { Expressions } from "../../semantics/csharp/expressions";
import { assumedBy } from "../../semantics/csharp/scope";
import type { CsType } from "../../semantics/csharp/types";
import { readerOf } from "../../workspace/dotnet/mentions";
import type { Solution } from "../../workspace/dotnet/solution";
import { callbackIn, isOwnDelegate } from "./callbacks";
import type { Import } from "./imports";

/** Functions that a binding looks up at run time, and calls through a delegate or a `delegate*`. */

/** A project that loads functions has one of these somewhere. */
export const MAY_LOAD = /\b(GetDelegateForFunctionPointer|GetExport|TryGetExport|GetProcAddress|dlsym)\b/;

const NAME_IN_TEXT = /(?:"|\bnameof\s*\(\s*)([A-Za-z_]\w*)[")]|\bdelegate\b[^;(){}]{0,200}\s(\w+)\s*\(/g;

/** `isNative` says whether the native sources have a word. */
export function loadedIn(file: SourceFile, solution: Solution, isNative: (name: string) => boolean): Import[] {
  const names = new Set(
    Array.from(file.text.matchAll(NAME_IN_TEXT), ([, ...found]) => found.join("")).filter(isNative),
  );
  if (names.size === 0) return [];
  const assembly = solution.assemblyOf(file);
  const expressions = readerOf(file, solution);
  const importOf = (type: CsType | undefined, entryPoint: string, loadedAt: Token): Import[] => {
    const entry = type && callbackIn(type, { assembly, library: "", entryPoint, isExact: true, loadedAt });
    entry?.scope.assumed.push(...assumedBy([loadedAt], expressions.file));
    return entry ? [entry] : [];
  };
  const { tokens, types } = expressions.file;
  const byLookup = tokens.flatMap((token, index) => {
    const isNameof = token.text === "nameof";
    const name = isNameof ? tokens[index + 2]?.text : /^"(\w+)"/.exec(token.text)?.[1];
    if (!name || !names.has(name) || !/^[(,]$/.test(tokens[index - 1]?.text ?? "")) return [];
    return importOf(
      ifCertain(() => typeLoadedAt(token, expressions)),
      name,
      token,
    );
  });
  // Some loaders find the name by reflection, from a delegate that has the function's own.
  const byName = types
    .filter(({ keyword, name }) => keyword === "delegate" && names.has(nameOf(name)))
    .filter(({ attributes }) => attributes.some(({ name }) => name === "UnmanagedFunctionPointer"))
    .filter(({ name }) => !byLookup.some(({ method }) => method.name === name))
    .flatMap((part) => importOf(assembly.compilation.instanceOf(part), nameOf(part.name), part.name));
  return [...byLookup, ...byName];
}

/** The function type that is named by the calls and casts around a name, as in `Load<Init>(library, "init")`. */
function typeLoadedAt(name: Token, expressions: Expressions): CsType | undefined {
  const isFunction = (type: CsType | undefined): boolean =>
    type !== undefined && (isOwnDelegate(type) || (type.kind === "pointer" && type.function !== undefined));
  const typesNamedBy = (code: Code): (CsType | undefined)[] => {
    if (code.kind === "cast") return [expressions.typeNamed(code.type, code)];
    if (code.kind !== "call") return [];
    const spelled = code.args.map(({ value }) => (value.kind === "typeof" ? value.type : undefined));
    return [...expressions.typeArgumentsOf(code.callee), ...spelled.map((type) => expressions.typeNamed(type, code))];
  };
  for (let code = argumentAt(name, expressions); code && /^(argument|call|cast)$/.test(code.kind); code = code.parent) {
    // A call that is handed a function of C# registers that one under the name.
    if (code.kind === "call" && code.args.some(({ value }) => isManagedFunction(value, expressions))) return undefined;
    const type = typesNamedBy(code).find(isFunction);
    if (type) return type;
  }
  return undefined;
}

function isManagedFunction(code: Code, expressions: Expressions): boolean {
  return code.kind === "function" || (lastWordOf(code) !== undefined && expressions.methodsOf(code).length > 0);
}

const argumentsByBody = new WeakMap<object, Map<number, Code>>();

/** One method may load thousands of functions. */
function argumentAt({ offset }: Token, expressions: Expressions): Code | undefined {
  const body = expressions.bodyAt(offset);
  if (!body) return undefined;
  const index = (): Map<number, Code> =>
    new Map(nodesIn(body.root).flatMap((code) => (code.kind === "argument" ? [[code.first.offset, code]] : [])));
  return cached(argumentsByBody, body, index).get(offset);
}
