import type { Place, TypeFact } from "./types";

/**
 * A summary is a function cut down to what it does with handles, strings, sizes and small integers. Its names are
 * looked up and its constants worked out, so the linker needs nothing of the language that it was written in.
 */

/** The head of a function or a method that has a body. */
export interface FunctionFact {
  /** The same in every unit that holds the function. */
  readonly key: string;
  readonly unit: string;
  /** A constructor has its class's name. A conversion is called `operator type`, and a call operator `operator()`. */
  readonly name: string;
  readonly place: Place;
  /** The class of a method. */
  readonly holder?: TypeFact | undefined;
  readonly namespace: readonly string[];
  /** No other unit can call it. */
  readonly isPrivateToUnit: boolean;
  /** Its body is one `return` statement. */
  readonly isOneReturn: boolean;
  /** Its own type parameters, in order. */
  readonly generics: readonly string[];
  readonly parameters: readonly Variable[];
  readonly result: TypeFact;
  readonly givesReference?: boolean;
}

/** A parameter or a local variable. */
export interface Variable {
  /** Tells it from the function's other variables. A function's parameters count from 0. */
  readonly id: number;
  readonly name: string;
  /** Undefined where it takes the type of its value. */
  readonly type: TypeFact | undefined;
  readonly isReference?: boolean;
  /** It is a reference through which nothing can be written. */
  readonly isConstant?: boolean;
  /** It takes all the remaining arguments. */
  readonly isPack?: boolean;
  readonly fallback?: Expression | undefined;
}

export type Expression =
  /** Code that was not understood, which may have changed or handed over what it `touches`. */
  | { readonly kind: "unknown"; readonly type?: TypeFact; readonly touches?: readonly Expression[] }
  | { readonly kind: "number"; readonly value: number; readonly type: TypeFact }
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "null" | "this" }
  /** It throws. */
  | { readonly kind: "stop" }
  | { readonly kind: "local"; readonly id: number }
  | Global
  /** A function, a template's constant, or a name that nothing declares. */
  | { readonly kind: "name"; readonly name: string; readonly typeArguments: readonly TypeFact[] }
  /** `object` is the object itself: `p->x` is a member of element 0 of `p`. */
  | { readonly kind: "member"; readonly object: Expression; readonly name: string }
  | { readonly kind: "element"; readonly array: Expression; readonly index: Expression }
  | { readonly kind: "address"; readonly of: Expression }
  | { readonly kind: "size"; readonly of: Expression }
  /** That of a type parameter. */
  | { readonly kind: "alignment"; readonly type: TypeFact }
  /** How many elements a list, an array or a container has. */
  | { readonly kind: "length"; readonly of: Expression }
  /** An operator as C spells it. One that may be a call has its `place`. */
  | {
      readonly kind: "operation";
      readonly operator: string;
      readonly operands: readonly Expression[];
      readonly place?: Place;
    }
  | Assignment
  | {
      readonly kind: "choice";
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
  | { readonly kind: "cast"; readonly type: TypeFact; readonly operand: Expression }
  /** Whether a value has a type. */
  | { readonly kind: "test"; readonly type: TypeFact; readonly operand: Expression }
  | Call
  | Construction
  /** `designators` has the index or the member that an item says it is for. */
  | {
      readonly kind: "list";
      readonly items: readonly Expression[];
      readonly designators?: readonly (number | string | undefined)[];
    }
  /** The pattern, once for each element of the packs among the variables that it names. */
  | { readonly kind: "expansion"; readonly pattern: Expression; readonly variables: readonly number[] }
  | Lambda;

/** A variable that outlives every call. */
export interface Global {
  readonly kind: "global";
  /** The same wherever the variable is named. */
  readonly key: string;
  readonly name: string;
  /** The file that declares it. */
  readonly path: string;
  readonly type: TypeFact;
  /** A text, or a list of them. It is `unknown` for a text whose definition is out of sight. */
  readonly initial?: Expression | undefined;
  /** The strings beside its address in a table. */
  readonly listedWith?: readonly string[] | undefined;
}

export interface Assignment {
  readonly kind: "assignment";
  /** Empty for a plain `=`. */
  readonly operator: string;
  readonly target: Expression;
  readonly value: Expression;
  readonly givesOldValue?: boolean | undefined;
}

export interface Call {
  readonly kind: "call";
  /** `operator()` where the receiver itself is called. */
  readonly name: string;
  /** The word in the source, where that is a macro or a variable which stands for the function. */
  readonly writtenAs?: string | undefined;
  readonly receiver?: Expression | undefined;
  /** The class or the namespace in front of the name. */
  readonly holder?: TypeFact | undefined;
  readonly typeArguments: readonly TypeFact[];
  readonly args: readonly Expression[];
  readonly place: Place;
  /** In this language a function may take a reference without the call showing it. */
  readonly mayTakeReferences: boolean;
}

/** Makes an object in `target`, or else a new one. Its value is the object. */
export interface Construction {
  readonly kind: "construction";
  /** Undefined for the target's own type. */
  readonly type: TypeFact | undefined;
  readonly target?: Expression | undefined;
  readonly args: readonly Expression[];
  /** The arguments are a list of elements or fields, unless a constructor takes them. */
  readonly isList: boolean;
  readonly place: Place;
}

export interface Lambda {
  readonly kind: "lambda";
  readonly parameters: readonly Variable[];
  /** The variables that it captures by value. */
  readonly copies?: readonly number[];
  readonly body: Statement;
}

export interface Loop {
  readonly kind: "loop";
  readonly condition: Expression;
  readonly step: Expression | undefined;
  readonly body: Statement;
  readonly testsLast: boolean;
}

export interface Switch {
  readonly kind: "switch";
  readonly subject: Expression;
  /** With `case` statements among them. */
  readonly items: readonly Statement[];
}

export interface Try {
  readonly kind: "try";
  readonly body: Statement;
  readonly handlers: readonly Statement[];
}

export type Statement =
  | { readonly kind: "block"; readonly items: readonly Statement[] }
  | { readonly kind: "expression"; readonly expression: Expression }
  | { readonly kind: "declaration"; readonly variable: Variable; readonly value: Expression | undefined }
  | { readonly kind: "if"; readonly condition: Expression; readonly ifTrue: Statement; readonly ifFalse: Statement }
  | Loop
  | Switch
  | Try
  /** A `case` with no value is the default. */
  | { readonly kind: "case" | "return"; readonly value: Expression | undefined }
  /** `stop` throws, or ends the program. */
  | { readonly kind: "break" | "continue" | "goto" | "label" | "stop" };
