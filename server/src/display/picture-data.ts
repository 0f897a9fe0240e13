/** A byte map as plain data, which the server sends and a browser draws. docs/editor.md describes it. */
export interface Picture {
  readonly name: string;
  /** Undefined where the type has no twin. */
  readonly verdict: { readonly agrees: boolean; readonly text: string } | undefined;
  readonly notes: readonly string[];
  /** In bytes. */
  readonly cacheLine: number;
  readonly sides: readonly Side[];
}

export interface Side {
  readonly name: string;
  readonly role: "host" | "device" | undefined;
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
