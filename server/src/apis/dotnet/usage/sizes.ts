import { declarationAt } from "../../../languages/csharp/places";
import { nameOf } from "../../../languages/csharp/syntax";
import { type Code, callOf, lastWordOf, nodesAround } from "../../../languages/csharp/tree";
import { ifCertain } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import type { Expressions } from "../../../semantics/csharp/expressions";
import { storageOf } from "../../../semantics/csharp/storage";
import { type CsType, type Instance, structIn } from "../../../semantics/csharp/types";
import { readerOf } from "../../../workspace/dotnet/mentions";
import type { Solution } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { type Declared, declaredAs, usesOf } from "./declared";
import { type Mention, mentionsOf, tokenBeside } from "./references";

/** Where the size of each struct goes. One that tells native code its size may be an older or a newer version of it. */

interface Destinations {
  /** The variables and members that are set to the size, and the functions that are given it. */
  readonly assigned: Set<string>;
  readonly called: Set<string>;
}

const CONVERSION = /^(To(U?Int\d\d|Byte)|U?IntPtr|CU?Long)$/;

const known = new WeakMap<Solution, ReadonlyMap<string, Destinations>>();

export interface SizeUses {
  /** One of its own members is set to its size, or its constructor is given that. */
  readonly isInMember: boolean;
  /** The names of the functions that are given its size. */
  readonly callees: ReadonlySet<string>;
}

export function sizeUsesOf(type: Instance, solution: Solution, workspace: Workspace): SizeUses {
  const found = cached(known, solution, () => destinationsIn(solution, workspace)).get(type.fullName);
  if (!found) return { isInMember: false, callees: new Set() };
  const { assigned, called } = found;
  const isInMember =
    called.has(nameOf(type.definition.parts[0].name)) || leadingNames(type).some((name) => assigned.has(name));
  return { isInMember, callees: called };
}

/** Its members, and those of a header that it starts with. */
function leadingNames(type: Instance, depth = 0): string[] {
  const fields = ifCertain(() => storageOf(type).fields) ?? [];
  const header = depth < 4 ? structIn(fields[0]?.type) : undefined;
  return [...fields.map(({ name }) => name), ...(header ? leadingNames(header, depth + 1) : [])];
}

function destinationsIn(solution: Solution, workspace: Workspace): Map<string, Destinations> {
  const all = new Map<string, Destinations>();
  const mentions = (name: string) => mentionsOf(name, workspace, (file) => readerOf(file, solution));
  const measurers = new Set(["sizeof", "SizeOf"]);
  const places = [...measurers].flatMap((name) => [...mentions(name)]);
  for (const { expressions, word } of places) {
    const measure = ifCertain(() => measureAt({ expressions, word }));
    // A generic helper that gives the size of its type argument is a way to measure too.
    const isOpen = measure?.type?.kind === "unknown" && measure.type.isParameter;
    const helper = isOpen ? expressions.memberAt(word.offset) : undefined;
    if (
      helper?.kind === "method" &&
      /^n?u?(int|long|short)$/.test(helper.typeText) &&
      !measurers.has(nameOf(helper.name))
    ) {
      measurers.add(nameOf(helper.name));
      for (const use of mentions(nameOf(helper.name))) places.push(use);
    }
    if (measure?.type?.kind !== "named") continue;
    const found = cached(all, measure.type.fullName, () => ({
      assigned: new Set<string>(),
      called: new Set<string>(),
    }));
    // The size is often kept in a constant or a local first.
    const holder = follow(measure.code, expressions, found);
    if (!holder) continue;
    for (const { code } of usesOf(holder)) if (code) follow(code, holder.expressions, found);
    const owner = holder.member && declarationAt(holder.expressions.file, holder.name.offset);
    for (const mention of owner ? mentions(nameOf(owner.name)) : []) {
      const use =
        tokenBeside(mention, 2)?.text === holder.name.text && mention.expressions.nodeAt(mention.word)?.parent;
      if (use && use.kind === "member") follow(use, mention.expressions, found);
    }
  }
  return all;
}

/** `sizeof(T)`, `SizeOf<T>()`, `SizeOf(typeof(T))` or `SizeOf(value)`. */
function measureAt({ expressions, word }: Mention): { code: Code; type: CsType | undefined } | undefined {
  const code = expressions.nodeAt(word);
  if (code?.kind === "sizeof") return { code, type: expressions.typeNamed(code.type, code) };
  const call = callOf(code);
  if (!call) return undefined;
  const [stated] = expressions.typeArgumentsOf(call.callee);
  const value = call.args[0]?.value;
  if (stated || !value) return { code: call, type: stated };
  return {
    code: call,
    type: value.kind === "typeof" ? expressions.typeNamed(value.type, value) : expressions.typeOf(value),
  };
}

/** Notes where a size goes unchanged, and gives the variable that is set to it, if any. */
function follow(size: Code, expressions: Expressions, found: Destinations): Declared | undefined {
  const { parent } = size;
  const setting = (target: Code, name = lastWordOf(target)): Declared | undefined => {
    if (name) found.assigned.add(nameOf(name));
    return declaredAs(target, expressions);
  };
  switch (parent?.kind) {
    case "cast":
      return follow(parent, expressions, found);
    case "operation":
      // A version is often kept in the upper bits.
      return parent.operator === "|" || (parent.operator === "&" && parent.operands.length === 1)
        ? follow(parent, expressions, found)
        : undefined;
    case "variable":
    case "setting":
      return setting(parent, parent.word);
    case "assignment":
      return parent.value === size && !parent.operator ? setting(parent.target) : undefined;
    case "return": {
      const member = expressions.memberAt(size.first.offset);
      const routine = nodesAround(size).find((code) => code.kind === "function");
      if (member?.kind !== "property" || routine?.kind !== "function" || routine.role !== "get") return undefined;
      found.assigned.add(nameOf(member.name));
      return { name: member.name, member, expressions };
    }
    case "argument": {
      const callee = parent.parent && calleeOf(parent.parent, expressions);
      if (callee && parent.parent && CONVERSION.test(callee)) return follow(parent.parent, expressions, found);
      if (callee) found.called.add(callee);
      return undefined;
    }
    default:
      return undefined;
  }
}

/** The name of the function that is called, or of the type that is made. */
function calleeOf(code: Code, expressions: Expressions): string | undefined {
  const made = code.kind === "new" ? ifCertain(() => expressions.typeOf(code)) : undefined;
  if (made?.kind === "named") return nameOf(made.definition.parts[0].name);
  if (code.kind === "new") return code.type?.at(-1)?.text;
  const word = code.kind === "call" ? lastWordOf(code.callee) : undefined;
  return word && nameOf(word);
}
