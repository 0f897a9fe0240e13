/** A byte map as plain data, which the server sends and a browser draws. docs/editor.md describes it. */
export interface Picture {
  readonly name: string;
  /** Undefined where the type has no twin. */
  readonly verdict: Verdict | undefined;
  /** It is from before the last edits, since the type cannot be drawn as it stands. */
  readonly isStale?: boolean;
  readonly notes: readonly string[];
  /** In bytes. */
  readonly cacheLine: number;
  readonly sides: readonly Side[];
}

export interface Verdict {
  /** They were compared on every target, and no difference was found. */
  readonly agrees: boolean;
  /** No difference was found, but some targets were not checked. */
  readonly isPartial?: boolean;
  readonly text: string;
}

export interface Side {
  readonly name: string;
  readonly role: "host" | "device" | undefined;
  /** What its pair calls that role, such as "native". */
  readonly heading: string | undefined;
  readonly targets: readonly string[];
  readonly place: Place | undefined;
  readonly size: number;
  readonly align: number;
  /** The record itself, then those that it holds. */
  readonly records: readonly (readonly Box[])[];
}

/** A member, or with no name a hole. */
export interface Box {
  readonly name?: string;
  readonly type?: string;
  /** From the start of the record that lists it. */
  readonly offsetBits: number;
  readonly sizeBits: number;
  readonly place?: Place | undefined;
  /** The index of the record inside it. */
  readonly holds?: number | undefined;
  readonly diverges?: boolean | undefined;
}

export interface Place {
  readonly uri: string;
  /** The file as it is shown. */
  readonly label: string;
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
}
