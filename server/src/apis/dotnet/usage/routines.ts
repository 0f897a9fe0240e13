import { isOwn } from "../../../extract/csharp/types";
import { membersOf } from "../../../languages/csharp/members";
import { tokenIndexAt } from "../../../languages/csharp/places";
import { nameOf } from "../../../languages/csharp/syntax";
import { type Code, callOf, type Kind, nodesIn, type Routine, type Variable } from "../../../languages/csharp/tree";
import { cached } from "../../../model/collections";
import type { Token } from "../../../model/token";
import { type Expressions, expressionsIn } from "../../../semantics/csharp/expressions";
import { elementOf } from "../../../semantics/csharp/members";
import type { CsType } from "../../../semantics/csharp/types";
import { readerOf } from "../../../workspace/dotnet/mentions";
import type { Solution } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { type Mention, mentionsOf } from "./references";

/** A method, a constructor or a local function of the project's, with the reader of its file. */
export interface Callee {
  readonly routine: Routine;
  readonly reader: Expressions;
}

/** One call of it. `reader` is that of the caller's file. */
export interface Call {
  readonly code: Kind<"call" | "new">;
  readonly reader: Expressions;
  readonly callee: Callee;
}

/** Which of the project's routines each call means, and the other way round. */
export class Routines {
  private readonly calls = new Map<Code, readonly Call[]>();
  private readonly callers = new Map<Routine, readonly Call[]>();
  private readonly extensions = new Map<string, readonly Callee[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly solution: Solution,
  ) {}

  mentionsOf(name: string): Mention[] {
    return [...mentionsOf(name, this.workspace, (file) => readerOf(file, this.solution))];
  }

  /** One for each overload that suits. None for a library's function. */
  meantBy(code: Kind<"call" | "new">, reader: Expressions): readonly Call[] {
    return cached(this.calls, code, () =>
      this.candidatesFor(code, reader)
        .map((callee) => ({ code, reader, callee }))
        .filter(suits),
    );
  }

  callsOf({ routine, reader }: Callee): readonly Call[] {
    return cached(this.callers, routine, () => {
      const member = reader.memberAt(routine.first.offset);
      const isConstructor = member?.kind === "constructor" && routine.role !== "local";
      const owner = reader.scopeOf(routine.first).type?.definition.parts[0].name;
      const own = routine.role === "local" || !member || !("name" in member) ? routine.word : member.name;
      const name = isConstructor ? owner : own;
      return (name ? this.mentionsOf(nameOf(name)) : []).flatMap(({ expressions, word }) => {
        const code = isConstructor ? creationNaming(word, expressions) : callOf(expressions.nodeAt(word));
        return code ? this.meantBy(code, expressions).filter(({ callee }) => callee.routine === routine) : [];
      });
    });
  }

  private candidatesFor(code: Kind<"call" | "new">, reader: Expressions): readonly Callee[] {
    if (code.kind === "new") {
      const type = reader.typeOf(code);
      if (!isOwn(type)) return [];
      return type.definition.parts.flatMap((part) =>
        membersOf(part)
          .filter(({ kind }) => kind === "constructor")
          .flatMap(({ tokens }) => calleeAt(tokens[0], expressionsIn(type.definition.compilation, part.file))),
      );
    }
    const { callee } = code;
    if (callee.kind === "name" && callee.local?.kind === "function") return [{ routine: callee.local, reader }];
    const methods = reader.methodsOf(callee).filter(({ owner }) => isOwn(owner));
    if (methods.length === 0 && callee.kind === "member") return this.extensionsNamed(nameOf(callee.word));
    return methods.flatMap(({ member, part, owner }) =>
      calleeAt(member.name, expressionsIn(owner.definition.compilation, part.file)),
    );
  }

  private extensionsNamed(name: string): readonly Callee[] {
    return cached(this.extensions, name, () =>
      this.mentionsOf(name).flatMap(({ expressions, word }) => {
        const member = expressions.memberAt(word.offset);
        const isExtension =
          member?.kind === "method" && member.name === word && member.parameters()[0]?.modifiers.has("this");
        return isExtension ? calleeAt(word, expressions) : [];
      }),
    );
  }
}

function calleeAt(token: Token | undefined, reader: Expressions): Callee[] {
  const root = token && reader.bodyAt(token.offset)?.root;
  return root?.kind === "function" ? [{ routine: root, reader }] : [];
}

/** The `new T(...)` whose type has a word. */
function creationNaming(word: Token, reader: Expressions): Kind<"new"> | undefined {
  const at = tokenIndexAt(reader.file, word.offset);
  const isAfterNew = reader.file.tokens.slice(Math.max(at - 5, 0), at).some(({ text }) => text === "new");
  const root = isAfterNew ? reader.bodyAt(word.offset)?.root : undefined;
  const names = (code: Code): code is Kind<"new"> =>
    code.kind === "new" && code.type?.some(({ offset }) => offset === word.offset) === true;
  return root && nodesIn(root).find(names);
}

/** The object in front of an extension method, which is its first argument. */
function receiverOf({ code, reader, callee }: Call): Code | undefined {
  const isExtension = callee.routine.parameters[0]?.modifiers.includes("this");
  if (!isExtension || code.kind !== "call" || code.callee.kind !== "member") return undefined;
  return reader.methodsOf(code.callee).length === 0 ? code.callee.object : undefined;
}

/** Undefined where the call leaves the parameter its default. */
export function argumentFor(parameter: Variable, call: Call): Code | undefined {
  const receiver = receiverOf(call);
  const index = call.callee.routine.parameters.indexOf(parameter) - (receiver ? 1 : 0);
  return index < 0 ? receiver : argumentAt(call.code, index, nameOf(parameter.word));
}

/** By its label, or else by its place. */
export function argumentAt({ args }: Kind<"call" | "new">, index: number, label: string): Code | undefined {
  const labelled = args.find((each) => each.label && nameOf(each.label) === label);
  return (labelled ?? (args[index]?.label ? undefined : args[index]))?.value;
}

function suits(call: Call): boolean {
  const { code, reader, callee } = call;
  const { parameters, typeParameters } = callee.routine;
  const isOpen = parameters.at(-1)?.modifiers.includes("params");
  if (!isOpen && code.args.length + (receiverOf(call) ? 1 : 0) > parameters.length) return false;
  const written = code.kind === "call" && "typeArguments" in code.callee ? code.callee.typeArguments.length : 0;
  if (written > 0 && written !== typeParameters.length) return false;
  return parameters.every((parameter) => {
    const given = argumentFor(parameter, call);
    if (parameter.modifiers.includes("params")) return true;
    if (!given) return parameter.value !== undefined;
    const isByReference = given.parent?.kind === "argument" && /^(ref|out)$/.test(given.parent.passing);
    if (isByReference !== parameter.modifiers.some((word) => word === "ref" || word === "out")) return false;
    const ours = given.kind === "text" ? "text" : sortOf(reader.typeOf(given));
    const theirs = sortOf(callee.reader.typeOf(parameter));
    return !ours || !theirs || ours === theirs;
  });
}

/** Enough of a type to tell overloads apart. Undefined for one that may take, or be, anything. */
function sortOf(type: CsType | undefined): string | undefined {
  if (!type) return undefined;
  if (type.kind === "primitive") return "number";
  if (elementOf(type)) return "list";
  if (type.kind === "named") return type.fullName === "System.String" ? "text" : undefined;
  const name = type.kind === "unknown" && !type.isParameter ? type.why.missingName?.split(".").at(-1) : undefined;
  return /(Buffer|Shader|Material)$/.test(name ?? "") ? name : undefined;
}
