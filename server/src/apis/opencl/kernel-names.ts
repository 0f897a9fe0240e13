import { keywordOf } from "../../languages/c-family/keywords";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import type { Workspace } from "../../workspace/workspace";
import { type FunctionHead, functionHeadsIn } from "../c-family/function-heads";

const KERNEL_KEYWORDS: readonly string[] = ["kernel", "__kernel"];

/** Whether the words in front of a function's name make it a kernel, with no macro's help. */
export function isKernelHead(specifiers: readonly string[]): boolean {
  return specifiers.includes("void") && specifiers.some((word) => KERNEL_KEYWORDS.includes(word));
}

/** Finds a program's kernels before its host is known, and with that the options that it is built with. */
export class KernelNames {
  private readonly marks = new Map<string, boolean>(KERNEL_KEYWORDS.map((word) => [word, true]));
  /** For each macro, the words of each of its definitions. */
  private readonly bodies = new Map<string, string[][]>();

  constructor(private readonly workspace: Workspace) {}

  headsIn(source: Source): FunctionHead[] {
    return functionHeadsIn(source).filter(
      ({ specifiers }) => specifiers.includes("void") && specifiers.some((word) => this.mayMarkKernel(word)),
    );
  }

  /** A macro does if any of its definitions does, or if it has none, since a host may then define it. */
  private mayMarkKernel(word: string): boolean {
    if (!this.marks.has(word) && (word === "__attribute__" || keywordOf(word, "opencl"))) return false;
    return this.marks.get(word) ?? this.definitionsMarkKernel(word) ?? true;
  }

  private definitionsMarkKernel(macro: string): boolean | undefined {
    const bodies = cached(this.bodies, macro, () =>
      this.workspace.sources
        .filter((source) => source.text.includes(macro))
        .flatMap((source) => outlineOf(source).directives)
        .filter((directive) => directive.name === "define" && directive.firstOperand === macro)
        .map(({ operands }) => operands.slice(1).flatMap(({ kind, text }) => (kind === "word" ? text : []))),
    );
    if (bodies.length === 0) return undefined;
    // A macro that names itself adds nothing.
    this.marks.set(macro, false);
    const marks = bodies.flat().some((word) => this.marks.get(word) ?? this.definitionsMarkKernel(word));
    this.marks.set(macro, marks);
    return marks;
  }
}
