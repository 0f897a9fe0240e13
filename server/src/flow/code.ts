import type { Declarator, Declarators, QualifiedName } from "../model/syntax";
import type { Token } from "../model/token";

/** A function's body as trees. What is not understood is kept as `unread`, and makes what it names unknown. */

/** Indices into the body's tokens. */
export interface Stretch {
  readonly at: number;
  readonly end: number;
}

export type Node = Stretch & NodeForm;

export type NodeForm =
  /** A literal, `alignof` or `offsetof`, which the semantics evaluates. */
  | { readonly kind: "constant" | "string" | "unread" }
  | { readonly kind: "name"; readonly name: QualifiedName }
  | { readonly kind: "sizeof"; readonly operand: Node | undefined; readonly type: readonly Token[] }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Node }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Node; readonly right: Node }
  /** `operator` is empty for a plain `=`. With no value it is `++` or `--`. */
  | {
      readonly kind: "assignment";
      readonly operator: string;
      readonly target: Node;
      readonly value: Node | undefined;
      readonly givesOldValue?: boolean;
    }
  | { readonly kind: "choice"; readonly condition: Node; readonly ifTrue: Node; readonly ifFalse: Node }
  | { readonly kind: "cast"; readonly type: readonly Token[]; readonly operand: Node }
  | { readonly kind: "member"; readonly object: Node; readonly name: QualifiedName; readonly isArrow: boolean }
  | { readonly kind: "index"; readonly array: Node; readonly index: Node }
  /** `settings` stand between a launch's `<<<` and `>>>`. */
  | {
      readonly kind: "call";
      readonly callee: Node;
      readonly args: readonly Node[];
      readonly settings?: readonly Node[];
    }
  | { readonly kind: "list"; readonly items: readonly Node[] }
  /** `pattern...`, or a fold over it. */
  | { readonly kind: "expansion"; readonly pattern: Node }
  | { readonly kind: "lambda"; readonly parameters: readonly (readonly Token[])[]; readonly body: Statement };

export interface Local extends Stretch {
  readonly declaration: Declarators;
  readonly declarator: Declarator;
  /** It is `__shared__` or `__local`. */
  readonly isShared: boolean;
  readonly value: Node | undefined;
  /** What stands in the brackets of `T name(...)`. */
  readonly args: readonly Node[] | undefined;
}

export interface Loop extends Stretch {
  readonly kind: "loop";
  readonly condition: Node | undefined;
  readonly step: Node | undefined;
  readonly body: Statement;
  readonly testsLast: boolean;
  /** What `for (x : range)` goes through. */
  readonly range?: Node | undefined;
}

export type Statement =
  | Loop
  | { readonly kind: "block"; readonly items: readonly Statement[] }
  | { readonly kind: "expression"; readonly node: Node }
  | { readonly kind: "declaration"; readonly locals: readonly Local[] }
  /** The names in `auto [a, b] = ...`. */
  | { readonly kind: "bindings"; readonly names: readonly Token[] }
  /** One of a constructor's initialisers. */
  | { readonly kind: "initialiser"; readonly member: Node; readonly args: readonly Node[] }
  | {
      readonly kind: "if";
      readonly condition: Node;
      readonly ifTrue: Statement;
      readonly ifFalse: Statement;
    }
  | { readonly kind: "switch"; readonly subject: Node; readonly items: readonly Statement[] }
  | { readonly kind: "case" | "return"; readonly value: Node | undefined }
  | { readonly kind: "break" | "continue" | "goto" | "throw" | "label" };

export interface Code {
  readonly tokens: readonly Token[];
  readonly body: Statement;
  /** Every assignment, and every `&x`. */
  readonly writes: readonly Node[];
}
