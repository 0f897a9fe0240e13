import { nameOf } from "../../../languages/csharp/syntax";
import { type Code, lastWordOf, nodesIn } from "../../../languages/csharp/tree";
import { ifCertain } from "../../../model/certainty";
import { cached, unique } from "../../../model/collections";
import type { Token } from "../../../model/token";
import type { Expressions } from "../../../semantics/csharp/expressions";
import { withoutEnum } from "../../../semantics/csharp/names";
import type { CsType } from "../../../semantics/csharp/types";
import { filesMentioning, readerOf } from "../../../workspace/dotnet/mentions";
import type { Solution } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { type Import, ownerOf } from "../../pinvoke/imports";
import { assignmentsTo, declaredAs } from "./declared";
import { callAt, mayReferTo, mentionsOf } from "./references";

/** What the calls of an import show of its purpose. */

/** An expression, with the reader of its file. */
interface Operand {
  readonly code: Code;
  readonly expressions: Expressions;
}

const known = new WeakMap<Import, readonly (readonly Operand[])[]>();

function callsOf(entry: Import, workspace: Workspace): readonly (readonly Operand[])[] {
  return cached(known, entry, () => {
    const { method, assembly } = entry;
    const mentions = mentionsOf(nameOf(method.name), workspace, (file) => readerOf(file, assembly.solution));
    return [...mentions].flatMap((mention) => {
      const call = mayReferTo(mention, method, ownerOf(entry)) ? callAt(mention) : undefined;
      return call ? [call.args.map(({ value }) => ({ code: value, expressions: mention.expressions }))] : [];
    });
  });
}

/** An argument, and what the variables in it are set to. */
function sourcesOf(argument: Operand): Operand[] {
  const values = nodesIn(argument.code).flatMap((code) => {
    const declared = code.kind === "name" ? declaredAs(code, argument.expressions) : undefined;
    if (!declared) return [];
    return assignmentsTo(declared).flatMap(({ value }) =>
      value ? { code: value, expressions: declared.expressions } : [],
    );
  });
  return [argument, ...values];
}

/** The `x` of `(T)x` and `new T(x)`. */
function unconverted(code: Code): Code {
  if (code.kind === "cast") return unconverted(code.operand);
  return code.kind === "new" && code.args.length === 1 ? unconverted(code.args[0]?.value ?? code) : code;
}

function isMemberCalled(code: Code, ...names: readonly string[]): boolean {
  return code.kind === "member" && names.includes(code.word.text);
}

/** Whether it doubles a count of UTF-16 characters, or asks for a count of bytes. */
function countsBytes({ code: whole, expressions }: Operand): boolean {
  const is = (code: Code | undefined, wanted: bigint): boolean => {
    const constant = code && expressions.constantOf(code);
    return typeof constant === "object" && constant.value === wanted;
  };
  return nodesIn(whole).some((code) => {
    if (code.kind === "operation" && code.operator === "*") return code.operands.some((each) => is(each, 2n));
    if (code.kind === "operation" && code.operator === "<<") return is(code.operands[1], 1n);
    if (code.kind !== "member") return false;
    const isOfUnicode = lastWordOf(code.object)?.text.startsWith("Unicode") === true;
    return (
      isMemberCalled(code, "AsBytes", "ByteLength") || (isOfUnicode && isMemberCalled(code, "GetByteCount", "CharSize"))
    );
  });
}

/** How its callers measure the UTF-16 text that they pass. Undefined where none shows it. */
export function lengthUnitOf(entry: Import, workspace: Workspace): "bytes" | "characters" | undefined {
  const calls = callsOf(entry, workspace).map((args) => args.flatMap(sourcesOf));
  const isLength = ({ code }: Operand): boolean => isMemberCalled(unconverted(code), "Length");
  if (calls.some((args) => !args.some(countsBytes) && args.some(isLength))) return "characters";
  return calls.some((args) => args.some(countsBytes)) ? "bytes" : undefined;
}

/** The delegates and function pointers that its callers turn into the address that they pass for a parameter. */
export function functionsPassedTo(entry: Import, position: number, workspace: Workspace): CsType[] {
  return functionsIn(callsOf(entry, workspace).flatMap((args) => args[position] ?? []));
}

/** The same, for those that are stored in a field. */
export function functionsStoredIn(field: Token, solution: Solution, workspace: Workspace): CsType[] {
  // Older frameworks have no `delegate*`, so a binding may store a delegate there in its place.
  const mentions = [solution, solution.oldest ?? []]
    .flat()
    .flatMap((build) => [...mentionsOf(nameOf(field), workspace, (file) => readerOf(file, build))]);
  const isField = ({ file, offset }: Token): boolean => file === field.file && offset === field.offset;
  const hasNamesake = mentions.some(({ word, expressions }) => {
    const member = expressions.memberAt(word.offset);
    return member && "name" in member && member.name === word && !isField(word);
  });
  const values = mentions.flatMap(({ word, expressions }) => {
    const code = expressions.nodeAt(word);
    const value = code && valueGivenTo(code);
    if (!value) return [];
    // The type of what holds it is often not known, as after `var`.
    const declared = ifCertain(() => expressions.variableOf(code))?.name;
    return (declared ? isField(declared) : !hasNamesake) ? { code: value, expressions } : [];
  });
  return functionsIn(values);
}

function valueGivenTo(code: Code): Code | undefined {
  if (code.kind === "setting") return code.value;
  return code.parent?.kind === "assignment" && code.parent.target === code ? code.parent.value : undefined;
}

function functionsIn(addresses: readonly Operand[]): CsType[] {
  const typeOf = (code: Code, expressions: Expressions): CsType | undefined => {
    if (code.kind === "cast") {
      const type = expressions.typeNamed(code.type, code);
      return type?.kind === "pointer" && type.function ? type : typeOf(code.operand, expressions);
    }
    if (code.kind === "choice")
      return typeOf(code.ifTrue, expressions) ?? typeOf(code.ifFalse ?? code.ifTrue, expressions);
    if (code.kind === "name" || code.kind === "member") return expressions.typeOf(code);
    const isConversion = code.kind === "call" && lastWordOf(code.callee)?.text === "GetFunctionPointerForDelegate";
    const argument = isConversion ? code.args[0]?.value : undefined;
    return argument && expressions.typeOf(argument);
  };
  const isPlain = ({ code }: Operand): boolean => code.kind === "name" || code.kind === "member";
  const sources = addresses.flatMap((address) => (isPlain(address) ? sourcesOf(address) : address));
  return unique(sources.flatMap(({ code, expressions }) => ifCertain(() => typeOf(code, expressions)) ?? []));
}

/** Whether its callers pass a descriptor or another small number for a parameter, which an `int` can hold. */
export function getsSmallNumbers(entry: Import, position: number, workspace: Workspace): boolean {
  const isDescriptorOrCount = ({ code }: Operand): boolean =>
    isMemberCalled(unconverted(code), "Handle", "Length", "Count") ||
    nodesIn(code).some((part) => lastWordOf(part)?.text === "DangerousGetHandle");
  const isSmall = (argument: Operand | undefined): boolean => {
    if (!argument) return false;
    const type = ifCertain(() => argument.expressions.typeOf(unconverted(argument.code)));
    const plain = type && withoutEnum(type);
    const isNarrow = plain?.kind === "primitive" && /^(s?byte|u?short|u?int)$/.test(plain.name);
    return isNarrow || sourcesOf(argument).some(isDescriptorOrCount);
  };
  const calls = callsOf(entry, workspace);
  return calls.length > 0 ? calls.every((args) => isSmall(args[position])) : isCalledByReflection(entry, workspace);
}

/** Its callers cannot be seen, so nothing says that they pass more than the function takes. */
function isCalledByReflection({ method }: Import, workspace: Workspace): boolean {
  const name = nameOf(method.name);
  const lookup = new RegExp(`(?:==|GetMethod\\s*\\()\\s*"${name}"`);
  return filesMentioning(name, workspace).some(({ text }) => lookup.test(text));
}
