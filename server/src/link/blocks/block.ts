import type { BlockStorage } from "../../model/shader";
import type { NamedRecord } from "../../model/types";
import type { Host, Side } from "../side";

/** A shader's record that a host may fill from a struct: a block, or a struct that a block holds. */
export interface Wanted {
  readonly named: NamedRecord;
  readonly side: Side;
  readonly storage: BlockStorage;
  /** Its own name, and those of the block, the variable and the file through which it is read. */
  readonly names: readonly string[];
  /** Two records with a label in common are copies of one another: they have one name, or one binding. */
  readonly labels: readonly string[];
}

/** A host's record, on the first of its targets. */
export interface HostRecord {
  /** The same in every file that sees it. */
  readonly key: string;
  readonly named: NamedRecord;
  readonly side: Host;
  /** The record on each target on which its host is built. */
  everywhere(): readonly { readonly side: Host; readonly named: NamedRecord }[];
}

/** A host's record, with what the host's code shows of it. */
export interface Candidate {
  readonly record: HostRecord;
  /** What ties its host to the shader. It completes "the host ...". Undefined if nothing does. */
  readonly tie: string | undefined;
  /** Higher where its folder is closer to the shader's, from 0 to 1. */
  readonly closeness: number;
  /** One call names both the shader and this record's size. */
  readonly isNamedWithShader: boolean;
  /** Whether the host takes its size, or otherwise deals in its bytes. */
  isHandedOver(): boolean;
  /** Where in the push constants it is put. Undefined stands for an offset that is not known. */
  pushOffsets(): readonly (number | undefined)[];
}
