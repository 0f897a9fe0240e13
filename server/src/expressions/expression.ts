import type { QualifiedName } from "../model/syntax";
import type { Token } from "../model/token";

export type Query = "sizeof" | "alignof" | "preferred-alignof" | "vec_step";

export type Expression =
  | { readonly kind: "number" | "char"; readonly token: Token }
  | { readonly kind: "string"; readonly tokens: readonly Token[] }
  | { readonly kind: "name"; readonly name: QualifiedName }
  | { readonly kind: "type"; readonly tokens: readonly Token[] }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | {
      readonly kind: "choice";
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
  | { readonly kind: "cast"; readonly type: readonly Token[]; readonly operand: Expression }
  | { readonly kind: "query"; readonly query: Query; readonly operand: Expression }
  | { readonly kind: "member"; readonly object: Expression; readonly member: string }
  | { readonly kind: "offsetof"; readonly type: readonly Token[]; readonly path: Expression }
  | CppExpression;

export type CppExpression =
  | { readonly kind: "call"; readonly name: QualifiedName; readonly args: readonly Token[] }
  /** `T(value)` and `T{value}`, where the value may be left out. */
  | { readonly kind: "construction"; readonly type: readonly Token[]; readonly args: readonly Token[] }
  | { readonly kind: "pack-size"; readonly name: string }
  /** `(before operator ... operator after)`, with either side left out. */
  | {
      readonly kind: "fold";
      readonly operator: string;
      readonly before: readonly Token[];
      readonly after: readonly Token[];
    }
  /** `operator` is empty for a plain `=`. With no value it is `++` or `--`. */
  | {
      readonly kind: "assignment";
      readonly target: Expression;
      readonly operator: string;
      readonly value: Expression | undefined;
      readonly givesOldValue?: boolean;
    };
