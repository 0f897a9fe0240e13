import type { Span } from "../../model/source";

/** What an edit does to a record's layout, as far as other code could tell. */
export interface LayoutChange {
  /** The record's name, as messages give it. */
  readonly name: string;
  readonly span: Span;
  /** Where the edited members are named. The records around them are the edited ones. */
  readonly members: readonly Span[];
  /** Those among them that get another type. */
  readonly retyped?: readonly Span[];
  /** A member that is aligned so that it may be cast, which is therefore no fault. */
  readonly cast?: Span;
  /** The alignment that an attribute newly asks for. */
  readonly alignBytes?: number;
  /** It adds a member that no constructor gives a value. */
  readonly addsUnsetMember?: boolean;
  /** The definitions on the other side of the boundary, which are no second copies. */
  readonly twins: readonly Span[];
  /** One of them is a shader's. */
  readonly isForShader?: boolean;
  /** For each kernel, the indices of the parameters through which a record reaches it. */
  readonly recordParameters: ReadonlyMap<string, readonly number[]>;
  /** What `malloc` and `new` align to on every host. */
  readonly heapAlignBytes: number;
}

/** A use that may depend on the old layout. */
export interface Dependence {
  /** The edited record, or the one holding it that is used. */
  readonly type: string;
  /** Such as "is also read from a file". */
  readonly use: string;
  readonly span: Span;
}
