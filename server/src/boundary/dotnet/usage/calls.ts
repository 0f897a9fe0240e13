import { nameOf } from "../../../languages/csharp/syntax";
import { ifCertain } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import type { Token } from "../../../model/token";
import type { Expressions } from "../../../semantics/csharp/expressions";
import { withoutEnum } from "../../../semantics/csharp/names";
import type { Workspace } from "../../../workspace/workspace";
import { type Import, ownerOf } from "../pinvoke/imports";
import { assignmentsTo, declaredAs, valueAfter } from "./declared";
import { argumentsAt, mayReferTo, mentionsOf, readerOf } from "./references";

/** What the calls of an import show of its purpose. */

type Tokens = readonly Token[];

interface Argument {
  readonly tokens: Tokens;
  readonly expressions: Expressions;
}

const DOUBLED =
  /\* (2|sizeof \( (char|u?short) \))( |$)|(^| )(2|sizeof \( (char|u?short) \)) \*|<< 1( |$)|Unicode \. GetByteCount|\. (AsBytes|ByteLength) |UnicodeEncoding \. CharSize/;

const known = new WeakMap<Import, readonly (readonly Argument[])[]>();

function callsOf(entry: Import, workspace: Workspace): readonly (readonly Argument[])[] {
  return cached(known, entry, () => {
    const { method, assembly } = entry;
    const mentions = mentionsOf(nameOf(method.name), workspace, (file) => readerOf(file, assembly.solution));
    return [...mentions].flatMap((mention) => {
      const args = argumentsAt(mention);
      const { expressions } = mention;
      return args && mayReferTo(mention, method, ownerOf(entry))
        ? [args.map((tokens) => ({ tokens, expressions }))]
        : [];
    });
  });
}

/** Its words with spaces between, and after them those of what its variables are set to. */
function spelledOut({ tokens, expressions }: Argument): string {
  const values = tokens.flatMap((token, at) => {
    const declared = tokens[at - 1]?.text === "." ? undefined : declaredAs([token], expressions);
    return declared ? assignmentsTo(declared).flatMap((sign) => valueAfter(sign, declared.expressions)) : [];
  });
  return [...tokens, ...values].map(({ text }) => text).join(" ");
}

/** How its callers measure the UTF-16 text that they pass. Undefined where none shows it. */
export function lengthUnitOf(entry: Import, workspace: Workspace): "bytes" | "characters" | undefined {
  const calls = callsOf(entry, workspace).map((args) => args.map(spelledOut));
  const inBytes = (args: readonly string[]): boolean => args.some((text) => DOUBLED.test(text));
  if (calls.some((args) => !inBytes(args) && args.some((text) => /\. Length$/.test(text)))) return "characters";
  return calls.some(inBytes) ? "bytes" : undefined;
}

/** Whether its callers pass a descriptor or another small number for a parameter, which an `int` can hold. */
export function getsSmallNumbers(entry: Import, position: number, workspace: Workspace): boolean {
  const isSmall = (argument: Argument | undefined): boolean => {
    if (!argument) return false;
    const { tokens, expressions } = argument;
    const isCast = tokens[0]?.text === "(" && tokens[2]?.text === ")" && tokens.length > 3;
    const converted = tokens[0]?.text === "new" ? tokens.slice(3, -1) : tokens.slice(isCast ? 3 : 0);
    const type = ifCertain(() => expressions.typeOf(converted));
    const plain = type && withoutEnum(type);
    const isNarrow = plain?.kind === "primitive" && /^(s?byte|u?short|u?int)$/.test(plain.name);
    return isNarrow || /DangerousGetHandle|\. (Handle|Length|Count)$/.test(spelledOut(argument));
  };
  const calls = callsOf(entry, workspace);
  return calls.length > 0 && calls.every((args) => isSmall(args[position]));
}
