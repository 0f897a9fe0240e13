import type { FunctionFact } from "../../index/summary";
import type { FieldFact, TypeFact } from "../../index/types";

/** Where a chain of members and elements begins. */
export interface Root {
  /** `outside` is an object that the run did not make, and so may be any of its class. */
  readonly kind: "local" | "global" | "outside";
  readonly id: string;
  /** Set for a parameter of the function in which the run began. */
  readonly parameterOf?: FunctionFact | undefined;
  /** Set for a pointer that may be one of several: the cells that it may point to. */
  readonly pointees?: readonly Cell[];
}

/** Something that holds a value: a variable, or a member or an element of another cell. */
export interface Cell {
  /** A part's key starts with that of the whole. */
  readonly key: string;
  readonly root: Root;
  readonly parent: Cell | undefined;
  /** What tells it from its parent's other parts. An element's is in square brackets. */
  readonly label: string;
  readonly type: TypeFact;
  /** As a message names it. */
  readonly name: string;
  readonly role: "variable" | "member" | "element" | "temporary";
  /** How many members lie on the way to it. */
  readonly memberCount: number;
  /** False if an index on the way to it is not known. */
  readonly isExact: boolean;
  /** For a member or a global, the word by which code names it, and the file that declares it. */
  readonly declared?: { readonly word: string; readonly path: string } | undefined;
  /** What the class says of a member. */
  readonly field?: FieldFact | undefined;
  /** For an element whose index is not known, the key of the variable that holds the index. */
  readonly indexedBy?: string | undefined;
  /** It shares its bytes with something of another type. */
  readonly overlaps?: boolean | undefined;
}

export const ANY_INDEX = "[?]";
/** The label of an element whose key is what the runtime gives as its name. */
export const OWN_NAME = "[own name]";

export function rootCell(
  root: Root,
  type: TypeFact,
  name: string,
  role: Cell["role"],
  declared?: Cell["declared"],
): Cell {
  const { id } = root;
  return {
    key: `${id}/`,
    root,
    parent: undefined,
    label: id,
    type,
    name,
    role,
    memberCount: 0,
    isExact: true,
    declared,
  };
}

export function partOf(
  parent: Cell,
  part: Pick<Cell, "label" | "type" | "name" | "declared" | "field" | "overlaps" | "indexedBy">,
): Cell {
  const { label, type, name, declared, field, overlaps, indexedBy } = part;
  const isMember = !isElement(label);
  return {
    key: `${parent.key}${label}/`,
    root: parent.root,
    parent,
    label,
    type,
    name,
    role: isMember ? "member" : "element",
    memberCount: parent.memberCount + (isMember ? 1 : 0),
    isExact: parent.isExact && label !== ANY_INDEX && label !== OWN_NAME,
    declared,
    field,
    overlaps,
    indexedBy,
  };
}

export function elementCell(array: Cell, index: number | string | undefined, type: TypeFact): Cell {
  const label = index === undefined ? ANY_INDEX : `[${JSON.stringify(index)}]`;
  const isPointee = index === 0 && array.type.kind === "pointer";
  const name = isPointee ? `*${array.name}` : `${array.name}[${index ?? "..."}]`;
  return partOf(array, { label, type, name: array.name && name });
}

export function memberName({ name }: Cell, member: string): string {
  if (name === "") return member;
  return name.startsWith("*") ? `${name.slice(1)}->${member}` : `${name}.${member}`;
}

export function isElement(label: string): boolean {
  return label.startsWith("[");
}

/** The number or the text that picks an element. */
export function indexOf({ label }: Cell): number | string | undefined {
  return /^\[[-\d"]/.test(label) ? JSON.parse(label.slice(1, -1)) : undefined;
}

/** Whether its parts hold its values, and not the cell itself. */
export function isAggregate({ kind }: TypeFact): boolean {
  return kind === "class" || kind === "array" || kind === "container";
}
