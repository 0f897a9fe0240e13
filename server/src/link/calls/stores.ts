import type { FunctionFact } from "../../index/summary";
import { addTo, cached, unique } from "../../model/collections";
import { holdsElements } from "./access";
import { ANY_INDEX, type Cell, isAggregate, isElement, OWN_NAME, partOf, rootCell } from "./cells";
import type { Classes } from "./classes";
import type { Store } from "./effects";
import { hasOrigin, type Origin, type Origins, parameterOwnerOf } from "./values";

/** What a question about a cell shows to be worth reading. */
export interface Needs {
  /** The functions that assign to this member or global may put something else there. */
  assignersOf(cell: Cell): void;
  /** Whether a function's callers were run with it, so that their stores stand for what its parameters hold. */
  hasCallers(fn: FunctionFact): boolean;
  /** Whether a unit passes arguments to kernels itself. */
  setsArguments(unit: string): boolean;
  /** Whether a unit has a `main` of its own. */
  isProgram(unit: string): boolean;
}

/** Past this many members and elements, a chain of objects is taken to go round in a circle. */
const LONGEST_CHAIN = 14;

/**
 * What members, elements and globals hold, by all that any function stores in them, in whatever order. A cell of an
 * object that a run did not make stands for the same part of any object of that class.
 */
export class Stores {
  private readonly byLabel = new Map<string, Store[]>();
  private readonly known = new Map<string, Origins | null>();

  constructor(
    stores: Iterable<Store>,
    private readonly classes: Classes,
    private readonly needs: Needs,
  ) {
    for (const store of stores) addTo(this.byLabel, lastLabelOf(store.cell), store);
  }

  /** With each `stored` replaced by what is stored there, as code in a unit sees it. */
  resolve(origins: Origins, unit: string): Origins {
    const lists = origins?.map((origin) => {
      if (origin.kind !== "stored") return [this.withNames(origin, unit, new Set())];
      const find = (): Origins | null => {
        const held = this.heldInAny(origin.cell, unit) ?? this.heldIn(origin.cell, unit, new Set());
        return held?.length ? held : null;
      };
      return cached(this.known, `${unit} ${questionOf(origin.cell)}`, find) ?? undefined;
    });
    return allOf(lists);
  }

  /** Whether a cell's table is filled by the names that the runtime gives. */
  isKeyedByOwnName(cell: Cell): boolean {
    for (let part: Cell | undefined = cell; part; part = part.parent) this.needs.assignersOf(part);
    return this.byLabel.get(lastLabelOf(cell))?.some((store) => store.cell.label === OWN_NAME) ?? false;
  }

  /**
   * What a member holds in every object of its class, where it would tell no more to ask which object this is. That
   * saves reading all the code that handles the objects around it.
   */
  private heldInAny(cell: Cell, unit: string): Origins {
    const any = cell.memberCount > 1 ? inAnyObject(chainOf(cell), cell.memberCount) : undefined;
    if (!any) return undefined;
    const held = this.heldIn(any, unit, new Set());
    const stores = this.byLabel.get(lastLabelOf(cell)) ?? [];
    const hasStoredName = (origin: Origin): boolean =>
      origin.kind === "kernel" && hasOrigin({ origins: origin.names }, "stored");
    const differByObject = stores.some(
      ({ cell: each, origins }) => each.root.kind !== "outside" || each.memberCount > 1 || origins?.some(hasStoredName),
    );
    if (!differByObject && stores.length > 0) return held ?? [];
    const names = allOf(held?.map((origin) => (origin.kind === "kernel" ? origin.names : undefined))) ?? [];
    const [only, other] = unique(names.map((name) => name.kind === "text" && name.text));
    return only && other === undefined ? held : undefined;
  }

  private withNames(origin: Origin, unit: string, seen: Set<string>): Origin {
    return origin.kind === "kernel" ? { ...origin, names: this.expand(origin.names, unit, seen) } : origin;
  }

  private expand(origins: Origins, unit: string, seen: Set<string>): Origins {
    return allOf(
      origins?.map((origin) =>
        origin.kind === "stored" ? this.heldIn(origin.cell, unit, seen) : [this.withNames(origin, unit, new Set(seen))],
      ),
    );
  }

  private heldIn(cell: Cell, unit: string, seen: Set<string>): Origins {
    const question = questionOf(cell);
    if (seen.has(question)) return [];
    seen.add(question);
    if (cell.root.kind === "outside" && cell.memberCount === 0) {
      const owner = parameterOwnerOf(cell);
      return owner && this.needs.hasCallers(owner) ? [] : undefined;
    }
    if (cell.field?.hasDefault && !isAggregate(cell.type)) return undefined;
    const chain = chainOf(cell);
    if (chain.length > LONGEST_CHAIN) return undefined;
    const lists: Origins[] = [];
    let mayBeAny = false;
    for (const [index, whole] of chain.entries()) {
      const rest = chain.slice(index + 1);
      // Every instance of an outer object's member would be costly to find, and tells little.
      if (cell.memberCount - whole.memberCount < 3) this.needs.assignersOf(whole);
      for (const origins of this.storedIn(whole, unit)) {
        if (rest.length === 0) lists.push(this.expand(origins, unit, seen));
        else if (!origins) mayBeAny = true;
        else lists.push(...origins.map((origin) => this.heldBehind(origin, rest, unit, seen)));
      }
    }
    const held = allOf(lists);
    if (!mayBeAny || !held) return held;
    const wider = inAnyObject(chain, cell.root.kind === "outside" ? 2 : 1);
    return wider && allOf([held, this.heldIn(wider, unit, seen)]);
  }

  /** What some parts hold of the object that an origin is, or points to. */
  private heldBehind(origin: Origin, parts: readonly Cell[], unit: string, seen: Set<string>): Origins {
    if (origin.kind !== "stored" && origin.kind !== "address") return [];
    const { cell } = origin;
    const owner = parameterOwnerOf(cell);
    const memberCount = parts.filter(({ label }) => !isElement(label)).length;
    // An object that is handed in stands for all of its class, unless it is the kernel's own holder.
    if (owner && memberCount <= 1 && parts[0]?.role === "member" && this.needs.hasCallers(owner)) return [];
    const rest =
      origin.kind === "address" && !holdsElements(cell) && isElement(parts[0]?.label ?? "") ? parts.slice(1) : parts;
    return this.heldIn(rest.reduce(partOf, cell), unit, seen);
  }

  /** What is written to a cell itself, in terms of its own object. */
  private storedIn(cell: Cell, unit: string): Origins[] {
    if (cell.root.kind === "outside" && cell.memberCount === 0) return [];
    let matches = (this.byLabel.get(lastLabelOf(cell)) ?? []).flatMap((store) => {
      const objects = this.objectsOf(store.cell, cell);
      return objects ? { store, objects } : [];
    });
    // Two programs share no variable, whatever they call it.
    const isForeign = (other: string): boolean =>
      other !== unit && unit !== "" && this.needs.isProgram(unit) && this.needs.isProgram(other);
    if (cell.root.kind === "global") matches = matches.filter(({ store }) => !isForeign(store.unit));
    // Where several files each fill one global and set their own arguments, each is a plug-in or a program of its own.
    if (cell.root.kind === "global" && matches.some(({ store }) => store.unit === unit && store.origins?.length))
      matches = matches.filter(({ store }) => store.unit === unit || !this.needs.setsArguments(store.unit));
    const key = chainOf(cell).findLast(({ label }) => label.startsWith('["'))?.label;
    return matches.map(({ store, objects: [theirs, ours] }) =>
      store.origins?.map((origin) => moved(origin, theirs, ours, key, unit)),
    );
  }

  /** If two cells may be the same, the two objects from which on their chains agree. */
  private objectsOf(stored: Cell, asked: Cell): [Cell, Cell] | undefined {
    let [theirs, ours] = [stored, asked];
    while (!isAnyObject(theirs) && !isAnyObject(ours)) {
      if (!mayBeSame(theirs.label, ours.label)) return undefined;
      if (!theirs.parent || !ours.parent) return [theirs, ours];
      [theirs, ours] = [theirs.parent, ours.parent];
    }
    return theirs !== stored && stored.memberCount > 0 && this.classes.areRelated(theirs.type, ours.type)
      ? [theirs, ours]
      : undefined;
  }
}

function allOf(lists: readonly Origins[] | undefined): Origins {
  return lists?.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function isAnyObject({ root, memberCount }: Cell): boolean {
  return root.kind === "outside" && memberCount === 0;
}

function mayBeSame(first: string, second: string): boolean {
  const isWild = (label: string): boolean => label === ANY_INDEX || label === OWN_NAME;
  return first === second || (isElement(first) && isElement(second) && (isWild(first) || isWild(second)));
}

/** The cell and those that it is a part of, the outermost first. */
function chainOf(cell: Cell): Cell[] {
  return cell.parent ? [...chainOf(cell.parent), cell] : [cell];
}

function lastLabelOf(cell: Cell): string {
  return cell.parent && isElement(cell.label) ? lastLabelOf(cell.parent) : cell.label;
}

/** Equal for two cells that get the same answer. */
function questionOf(cell: Cell): string {
  const object = cell.memberCount > 0 ? chainOf(cell).findLast(isAnyObject) : undefined;
  return object ? `${object.type.kind === "class" && object.type.key} ${cell.key.slice(object.key.length)}` : cell.key;
}

/** The same parts, from the `first`th member on, of any object of that member's class. */
function inAnyObject(chain: readonly Cell[], first: number): Cell | undefined {
  const start = chain.findIndex(({ role, memberCount }) => role === "member" && memberCount === first);
  const object = chain[start - 1];
  if (!object) return undefined;
  return chain.slice(start).reduce(partOf, rootCell({ kind: "outside", id: "any" }, object.type, "", "element"));
}

/** An origin that is written in terms of one object, in terms of another. `key` is the text that picked that object. */
function moved(origin: Origin, from: Cell, to: Cell, key: string | undefined, unit: string): Origin {
  if (origin.kind === "kernel")
    return { ...origin, names: origin.names?.map((name) => moved(name, from, to, key, unit)) };
  if (origin.kind === "own name" && key) return { kind: "text", text: JSON.parse(key.slice(1, -1)), unit };
  if (!("cell" in origin) || !isAnyObject(from) || !origin.cell.key.startsWith(from.key)) return origin;
  const chain = chainOf(origin.cell);
  return { ...origin, cell: chain.slice(chain.findIndex((each) => each.key === from.key) + 1).reduce(partOf, to) };
}
