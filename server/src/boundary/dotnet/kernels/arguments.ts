import { demangled } from "../../../apis/dotnet/kernel-programs";
import { tokenIndexAt } from "../../../languages/csharp/places";
import { nodesIn } from "../../../languages/csharp/tree";
import { afterTypeArguments, findAtTop, splitList } from "../../../languages/csharp/words";
import { ifCertain } from "../../../model/certainty";
import type { Span } from "../../../model/source";
import { insideBrackets, spell, type Token } from "../../../model/token";
import { countOf, evaluate } from "../../../semantics/csharp/constants";
import type { Expressions } from "../../../semantics/csharp/expressions";
import type { CsType } from "../../../semantics/csharp/types";

/** What C# hands a kernel through Cloo, ManagedCuda or a wrapper of `clSetKernelArg`. */
export interface Argument {
  readonly kernel: string;
  readonly index: number;
  /** The value's type, or what a buffer holds. */
  readonly type: CsType;
  readonly isBuffer: boolean;
  /** Cloo and ManagedCuda take the size of what they copy from `Marshal.SizeOf`. */
  readonly isCountedByMarshaller: boolean;
  readonly span: Span;
}

const BRANCHES = /^([{}?]|=>|&&|\|\||if|else|for|foreach|while|case)$/;
const BUFFER_NAMESPACE = /^(Cloo|ManagedCuda|OpenCL\.Net)\.\w+$/;

/** The parts of `new object[] { a, b }` where that is all that is passed. */
function spread(args: Token[][]): Token[][] {
  const [only = [], second] = args;
  const isArray =
    !second &&
    /^new object\??\[\]$/.test(
      spell(
        only.slice(
          0,
          findAtTop(only, 0, (text) => text === "{"),
        ),
      ),
    );
  return isArray
    ? splitList(
        insideBrackets(
          only,
          findAtTop(only, 0, (text) => text === "{"),
        ),
      )
    : args;
}

/** The value of `i++`, where `i = 0` comes before it in the same block with only plain statements between. */
function countedUp(position: readonly Token[], expressions: Expressions): number | undefined {
  const { tokens } = expressions.file;
  const [counter] = position;
  const from = (at: number, count: number): string =>
    tokens
      .slice(at, at + count)
      .map(({ text }) => text)
      .join(" ");
  const own = counter && position.length === 3 ? tokenIndexAt(expressions.file, counter.offset) : -1;
  if (!counter || own < 0 || from(own + 1, 2) !== "+ +") return undefined;
  let count = 0;
  for (let at = own - 1; at >= 0 && !BRANCHES.test(from(at, 1)); at--) {
    if (from(at, 1) !== counter.text) continue;
    if (from(at + 1, 3) === "= 0 ;") return count;
    if (from(at + 1, 2) !== "+ +") return undefined;
    count++;
  }
  return undefined;
}

export function kernelArgumentsIn(expressions: Expressions, kernels: ReadonlySet<string>): Argument[] {
  const { tokens } = expressions.file;
  /** The kernels that each variable is given anywhere in the file, with the index of each assignment. */
  const assignments = tokens.flatMap((token, index) => {
    if (token.kind !== "word" || tokens[index + 1]?.text !== "=") return [];
    const value = tokens.slice(
      index + 2,
      findAtTop(tokens, index, (text) => /^[;,})]$/.test(text)),
    );
    const open = findAtTop(value, 0, (text) => text === "(");
    if (!value.slice(0, open).some(({ text }) => /Kernel/.test(text)) && value[0]?.text !== "new") return [];
    const names = splitList(insideBrackets(value, open)).map((each) =>
      ifCertain(() => evaluate(each, expressions.scopeOf(token))),
    );
    const kernel = names.map((name) => demangled(String(name))).find((name) => kernels.has(name));
    return kernel || /Kernel/.test(value[open - 1]?.text ?? "") ? { variable: token, kernel } : [];
  });
  const kernelIn = (variable: Token | undefined): string | undefined => {
    const declaration = variable && expressions.variable(variable)?.name;
    const own = assignments.filter(
      (each) => each.variable.text === variable?.text && expressions.variable(each.variable)?.name === declaration,
    );
    return own.every(({ kernel }) => kernel === own[0]?.kernel) ? own[0]?.kernel : undefined;
  };

  const typeOf = (value: readonly Token[]): CsType | undefined => {
    const root = value[0] && expressions.bodyAt(value[0].offset)?.root;
    const code = root && nodesIn(root).find(({ first, last }) => first === value[0] && last === value.at(-1));
    return code && expressions.typeOf(code);
  };

  return tokens.flatMap((word, at): Argument[] => {
    if (!/^(Set(Memory|Value)Argument|Run|RunAsync|(cl)?SetKernelArg)$/.test(word.text)) return [];
    const open = afterTypeArguments(tokens, at + 1) ?? at + 1;
    const args = tokens[open]?.text === "(" ? splitList(insideBrackets(tokens, open)) : [];
    const isFree = word.text.endsWith("KernelArg");
    const kernel = kernelIn(isFree ? args[0]?.at(-1) : tokens[at - 2]);
    if (!kernel) return [];
    const stated = open > at + 1 ? expressions.typeNamed(tokens.slice(at + 2, open - 1)) : undefined;
    const given = (index: number | undefined, value: readonly Token[] = []): Argument[] => {
      const isAddress = value.at(-1)?.text === "DevicePointer";
      const type = stated ?? typeOf(isAddress ? value.slice(0, -2) : value.slice(Number(value[0]?.text === "&")));
      const element = type?.kind === "named" && BUFFER_NAMESPACE.test(type.fullName) ? type.args[0] : undefined;
      if (!type || !value[0] || index === undefined || (isAddress && !element)) return [];
      const isCountedByMarshaller = word.text.endsWith("Argument") || isAddress;
      return [
        {
          kernel,
          index,
          type: element ?? type,
          isBuffer: element !== undefined,
          isCountedByMarshaller,
          span: value[0].span,
        },
      ];
    };
    if (word.text.startsWith("Run"))
      return spread(args.slice(Number(word.text === "RunAsync"))).flatMap((value, index) => given(index, value));
    const position = args[Number(isFree)] ?? [];
    const index = ifCertain(() => countOf(position, expressions.scopeOf(word))) ?? countedUp(position, expressions);
    // With a size among the arguments, the last may be the value or only its address.
    return given(index, args.at(-1)).filter(
      ({ type, isBuffer }) => !isFree || args.length === 3 || isBuffer || type.kind === "named",
    );
  });
}
