import type { Attribute } from "../../languages/csharp/syntax";
import { attempt, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { spell, type Token } from "../../model/token";
import type { Compilation } from "./compilation";
import { countOf, enumeratorsOf, evaluate } from "./constants";
import { type Scope, scopeIn } from "./scope";

/** What the interop attributes say. */

export interface StructLayout {
  readonly kind: "Sequential" | "Explicit" | "Auto";
  /** Both are 0 where they are not given. */
  readonly pack: number;
  readonly size: number;
  readonly charSet: string | undefined;
}

export interface MarshalAs {
  /** A member of `UnmanagedType`. */
  readonly as: string;
  readonly count?: number;
  readonly elementAs?: string;
}

/** `target` is that which the attribute has when none is written, or the one that it must be given. */
export function attributeCalled(
  name: string,
  attributes: readonly Attribute[],
  scope: Scope,
  targets: readonly (string | undefined)[] = [undefined, "type", "field", "param", "method"],
): Attribute | undefined {
  return attributes.find(
    (each) => targets.includes(each.target) && (each.name === name || isAliasOf(name, each, scope)),
  );
}

function isAliasOf(name: string, attribute: Attribute, { namespace, compilation }: Scope): boolean {
  const usings = compilation.globalUsings.map(({ using }) => using);
  for (let level: typeof namespace | undefined = namespace; level; level = level.outer) usings.push(...level.usings);
  return usings.some(
    ({ alias, target }) =>
      alias?.text.replace(/Attribute$/, "") === attribute.name && target.at(-1)?.text === `${name}Attribute`,
  );
}

export function structLayoutOf({ positional, named }: Attribute, scope: Scope): StructLayout {
  const count = (name: string): number => (named.has(name) ? countOf(named.get(name) ?? [], scope) : 0);
  const [pack, charSet] = [count("Pack"), named.get("CharSet")];
  if (pack > 128 || (pack & (pack - 1)) !== 0) throw new Unresolved(`Pack cannot be ${pack}`);
  return {
    kind: optionOf(positional[0] ?? [], "LayoutKind", scope) as StructLayout["kind"],
    pack,
    size: count("Size"),
    charSet: charSet && optionOf(charSet, "CharSet", scope),
  };
}

export function marshalAsOf({ positional, named }: Attribute, scope: Scope): MarshalAs {
  const [count, element] = [named.get("SizeConst"), named.get("ArraySubType")];
  return {
    as: optionOf(positional[0] ?? [], "UnmanagedType", scope),
    count: count && countOf(count, scope),
    elementAs: element && optionOf(element, "UnmanagedType", scope),
  };
}

const options = new WeakMap<Compilation, Map<string, ReadonlyMap<bigint, string>>>();

/** The name of the member of one of the interop enums that an argument gives. */
export function optionOf(tokens: readonly Token[], enumName: string, scope: Scope): string {
  const { library } = scope.compilation;
  const names = cached(
    cached(options, library, () => new Map()),
    enumName,
    () => namesByValue(enumName, library),
  );
  const written = [...names.values()].find((name) => spell(tokens).endsWith(`${enumName}.${name}`));
  if (written && tokens.every(({ kind, text }) => kind === "word" || text === "." || text === "::")) return written;
  const constant = attempt(() => evaluate(tokens, scope));
  if (constant instanceof Unresolved) throw constant;
  const name = typeof constant === "object" ? names.get(constant.value) : undefined;
  if (!name) throw new Unresolved(`'${spell(tokens)}' is no ${enumName}`);
  return name;
}

function namesByValue(enumName: string, library: Compilation): Map<bigint, string> {
  const names = new Map<bigint, string>();
  for (const part of library.definitionsNamed(enumName).flatMap(({ parts }) => parts)) {
    let value = -1;
    for (const each of enumeratorsOf(part)) {
      value = each.value.length > 0 ? countOf(each.value, scopeIn(library.instanceOf(part), part)) : value + 1;
      names.set(BigInt(value), each.name);
    }
  }
  return names;
}

const moduleAttributes = new WeakMap<Compilation, Map<string, { attribute: Attribute; scope: Scope } | null>>();

/** An attribute of the whole assembly or module, in whichever file. */
export function assemblyAttribute(name: string, from: Scope): { attribute: Attribute; scope: Scope } | undefined {
  const { compilation } = from;
  const { nearness, files } = compilation.input;
  // With no project file, only the files of one folder and those below it are taken to be one assembly.
  const folder = nearness ? from.file.file.path.replace(/[^/]*$/, "") : "";
  const find = (): { attribute: Attribute; scope: Scope } | null => {
    for (const source of files().filter(({ path, text }) => path.startsWith(folder) && text.includes(name))) {
      const file = compilation.outline(source);
      const attribute = file.attributes.find((each) => each.name === name);
      if (attribute) return { attribute, scope: { compilation, file, namespace: file.namespaces[0], assumed: [] } };
    }
    return null;
  };
  const known = cached(moduleAttributes, compilation, () => new Map());
  return cached(known, `${name} ${folder}`, find) ?? undefined;
}

export function defaultCharSetOf(scope: Scope): string {
  const given = scope.file.file.builtIn ? undefined : assemblyAttribute("DefaultCharSet", scope);
  return given ? optionOf(given.attribute.positional[0] ?? [], "CharSet", given.scope) : "Ansi";
}
