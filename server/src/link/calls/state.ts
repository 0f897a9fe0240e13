import { isNumber } from "../../index/types";
import { type Cell, isAggregate } from "./cells";
import { eitherValue, parameterOwnerOf, type Value } from "./values";

export interface Entry {
  readonly cell: Cell;
  readonly value: Value;
}

/** What has been written on the way to one point of a run, by the cells' keys. Undefined where no way leads. */
export type State = Map<string, Entry> | undefined;

/** Whether nothing but the run's own state can tell what a cell holds. */
export function isPlainLocal({ root, parent, type }: Cell): boolean {
  return root.kind === "local" && !parent && !isAggregate(type);
}

/** What a cell holds before the run writes to it. */
export function initialValue(cell: Cell): Value {
  const { type } = cell;
  if (isNumber(type)) return { type, isOpen: parameterOwnerOf(cell) !== undefined };
  return isPlainLocal(cell) ? { type } : { type, origins: [{ kind: "stored", cell }] };
}

/** A state is copied at every branch, so it keeps no value that says nothing. */
export function setIn(state: NonNullable<State>, cell: Cell, value: Value): void {
  const { number, origins, measured, items, holdsBits, isOpen, statusOf, presumed } = value;
  const saysSomething =
    number !== undefined || origins || measured || items || holdsBits || isOpen || statusOf || presumed;
  // A parameter starts with a value, and what is packed into an array of bytes has a type of its own.
  if (saysSomething || cell.root.parameterOf || cell.role === "element") state.set(cell.key, { cell, value });
  else state.delete(cell.key);
}

export function copyOf(state: State): State {
  return state && new Map(state);
}

/** The state where two ways meet. It takes over the first. */
export function joined(first: State, second: State): State {
  if (!first || !second) return first ?? second;
  const changed: Entry[] = [];
  let inBoth = 0;
  for (const entry of first.values()) {
    const other = second.get(entry.cell.key);
    if (other) inBoth++;
    if (other !== entry) changed.push(entry);
  }
  const onlyInSecond = inBoth < second.size ? [...second.values()].filter(({ cell }) => !first.has(cell.key)) : [];
  for (const { cell, value } of changed)
    setIn(first, cell, eitherValue(value, second.get(cell.key)?.value ?? initialValue(cell)));
  for (const { cell, value } of onlyInSecond) setIn(first, cell, eitherValue(initialValue(cell), value));
  return first;
}
