import type { Assumption, Unresolved } from "../model/certainty";
import type { Measurer, Member, RecordLayout } from "../model/layout";
import type { SourceFile, Span } from "../model/source";
import type { NamedRecord, RecordType, Type } from "../model/types";
import type { Target } from "../targets/target";

/** What a word in a file stands for. */
export type Subject = { readonly span: Span } & (
  | {
      /** A type's name, or a variable, a parameter or a `sizeof`, which stand for their type. */
      readonly kind: "type";
      readonly type: Type;
      /** The type as the source spells it. */
      readonly typeText: string;
      /** Under `sizeof`, a pointer does not stand for what it points to. */
      readonly isMeasured?: boolean;
      readonly assumed?: readonly Assumption[];
    }
  | { readonly kind: "member"; readonly record: RecordType; readonly name: string }
  /** A template's name, or with `isMember` a member in its definition. */
  | {
      readonly kind: "template";
      readonly name: string;
      readonly isMember: boolean;
      readonly instances: () => readonly NamedRecord[];
    }
);

export interface KernelParameter {
  readonly name: string;
  readonly span: Span;
  readonly typeText: string;
  /** Nothing is checked of an `unknown` one. */
  readonly sort: "value" | "buffer" | "local memory" | "unknown";
  /** The value's type, or what a buffer holds. */
  readonly type: Type | undefined;
}

/** What a kernel takes, on one device. */
export interface InspectedKernel {
  readonly name: string;
  readonly span: Span;
  readonly parameters: readonly KernelParameter[];
  readonly assumed: readonly Assumption[];
  /** The parameters as the members of a record. Undefined where each is set by itself, and has no offset. */
  readonly block: RecordType | Unresolved | undefined;
}

/** One file as it reads on one target. This is all that the editor asks of a language. */
export interface Inspector {
  readonly target: Target;
  readonly measurer: Measurer;
  /** The records whose definitions overlap a stretch of the file, nested ones too. */
  recordsIn(stretch: Span): readonly NamedRecord[];
  layoutOf(named: NamedRecord): RecordLayout | Unresolved;
  /** For a record that is unresolved, the members whose places are certain all the same. */
  certainMembersOf?(named: NamedRecord): readonly Member[];
  subjectAt(file: SourceFile, offset: number): Subject | undefined;
  /** The kernel whose name is at a place in its definition. */
  kernelAt?(at: Span): InspectedKernel | undefined;
}
