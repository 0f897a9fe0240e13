import type { FunctionFact } from "../../index/summary";
import { addTo, cached, groupBy, unique } from "../../model/collections";
import { holdsElements } from "./access";
import { ANY_INDEX, type Cell, isAggregate, isElement, OWN_NAME, partOf, type Root, rootCell } from "./cells";
import type { Classes } from "./classes";
import type { Store } from "./effects";
import { joinedOrigins } from "./texts";
import { hasOrigin, type Origin, type Origins, parameterOwnerOf } from "./values";

/** What a question about a cell shows to be worth reading. */
export interface Needs {
  /** The functions that assign to this member or global may put something else there. */
  assignersOf(cell: Cell): void;
  /** Whether a function's callers were run with it, so that their stores stand for what its parameters hold. */
  hasCallers(fn: FunctionFact): boolean;
  /** The functions of this name give a kernel, its name, or a piece of that. */
  resultOf(name: string): void;
  /** Whether a unit passes arguments to kernels itself. */
  setsArguments(unit: string): boolean;
  /** Whether a unit has a `main` of its own. */
  isProgram(unit: string): boolean;
}

/** A store, in terms of the object that it is asked about. */
export interface StoreSeen extends Pick<Store, "origins" | "presumed"> {
  /** Where the chain of the cell that it was written to begins. */
  readonly root: Root;
}

/** How a stored cell matches one that is asked about. */
interface Match {
  /** The two objects from which on their chains agree. */
  readonly from: Cell;
  readonly to: Cell;
  /** The labels that the variables which index the stored cell must stand for. */
  readonly indices: ReadonlyMap<string, string>;
}

/** Past this many members and elements, a chain of objects is taken to go round in a circle. */
const LONGEST_CHAIN = 14;
/** Past this many stores for one question, the answer is not known. */
const MOST_STORES_TRIED = 20_000;
/** Past this many ways to one cell, what it holds is not known. */
const MOST_WAYS = 64;

/**
 * What members, elements and globals hold, by all that any function stores in them, in whatever order. A cell of an
 * object that a run did not make stands for the same part of any object of that class.
 */
export class Stores {
  private readonly byLabel = new Map<string, Store[]>();
  /** The same, by the object. One that a run makes for itself cannot be any other, and there are many of those. */
  private readonly byOwner = new Map<string, ReadonlyMap<string, readonly Store[]>>();
  private readonly known = new Map<string, Origins | null>();

  private triedCount = 0;

  constructor(
    stores: Iterable<Store>,
    private readonly classes: Classes,
    private readonly needs: Needs,
  ) {
    for (const store of stores) addTo(this.byLabel, lastLabelOf(store.cell), store);
    for (const [label, all] of this.byLabel)
      this.byOwner.set(
        label,
        groupBy(all, ({ cell }) => ownerOf(cell)),
      );
  }

  /** With each `stored` replaced by what is stored there, as code in a unit sees it. */
  resolve(origins: Origins, unit: string): Origins {
    const lists = origins?.map((origin) => {
      this.triedCount = 0;
      if (origin.kind !== "stored") return this.expand([origin], unit, new Set());
      const find = (): Origins | null => {
        const held = this.heldInAny(origin.cell, unit) ?? this.heldIn(origin.cell, unit, new Set());
        return held?.length ? held : null;
      };
      return cached(this.known, `${unit} ${questionOf(origin.cell)}`, find) ?? undefined;
    });
    return allOf(lists);
  }

  /** The functions whose results are among some origins are worth running. */
  askForResults(origins: Origins): void {
    for (const name of resultsAmong(origins)) this.needs.resultOf(name);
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

  private expand(origins: Origins, unit: string, seen: Set<string>): Origins {
    const expanded = (origin: Origin): Origins => {
      const inner = (each: Origins): Origins => this.expand(each, unit, new Set(seen));
      if (origin.kind === "stored") return this.heldIn(origin.cell, unit, seen);
      if (origin.kind === "joined") return joinedOrigins(origin.pieces.map(inner));
      if (origin.kind !== "kernel") return [origin];
      // Of the texts that a call was given, any that cannot be followed may well be no name.
      if (origin.isPresumed) return [{ ...origin, names: origin.names?.flatMap((name) => inner([name]) ?? []) }];
      const names = inner(origin.names);
      this.askForResults(names);
      return [{ ...origin, names }];
    };
    return allOf(origins?.map(expanded));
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
    if (chain.length > LONGEST_CHAIN || this.triedCount > MOST_STORES_TRIED) return undefined;
    const lists: Origins[] = [];
    let mayBeAny = false;
    for (const [index, whole] of chain.entries()) {
      const rest = chain.slice(index + 1);
      // Every instance of an outer object's member would be costly to find, and tells little.
      if (cell.memberCount - whole.memberCount < 3) this.needs.assignersOf(whole);
      for (const { origins } of this.storedIn(whole, unit)) {
        if (rest.length === 0) lists.push(this.expand(origins, unit, seen));
        else if (!origins) mayBeAny = true;
        else lists.push(allOf(origins.map((origin) => this.heldBehind(origin, rest, unit, seen))));
        if (lists.length > 0 && lists.at(-1) === undefined) return undefined;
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
    return this.heldIn(cellBehind(origin, parts) ?? cell, unit, seen);
  }

  /** What any function writes to a cell itself, by whatever way it comes to the objects around it. */
  storesTo(cell: Cell, unit: string, seen = new Set<string>()): StoreSeen[] {
    const chain = chainOf(cell);
    if (seen.has(questionOf(cell)) || chain.length > LONGEST_CHAIN) return [];
    if (seen.size > MOST_WAYS) return [{ origins: undefined, root: cell.root }];
    seen.add(questionOf(cell));
    const ways = chain.slice(0, -1).flatMap((whole, index) => {
      if (cell.memberCount - whole.memberCount < 2) this.needs.assignersOf(whole);
      return this.storedIn(whole, unit).flatMap(({ origins }) => {
        const rest = chain.slice(index + 1);
        return (
          origins?.flatMap((origin) => cellBehind(origin, rest) ?? []) ?? inAnyObject(chain, cell.memberCount) ?? []
        );
      });
    });
    this.needs.assignersOf(cell);
    return [...this.storedIn(cell, unit), ...ways.flatMap((way) => this.storesTo(way, unit, seen))];
  }

  /** What the functions that have been run write to a cell itself, in terms of its own object. */
  private storedIn(cell: Cell, unit: string): StoreSeen[] {
    if (cell.root.kind === "outside" && cell.memberCount === 0) return [];
    const candidates = this.candidatesFor(cell);
    this.triedCount += candidates.length + 1;
    let matches = candidates.flatMap((store) => {
      const match = this.matchOf(store.cell, cell);
      return match ? { store, match } : [];
    });
    // Two programs share no variable, whatever they call it.
    const isForeign = (other: string): boolean =>
      other !== unit && unit !== "" && this.needs.isProgram(unit) && this.needs.isProgram(other);
    if (cell.root.kind === "global") matches = matches.filter(({ store }) => !isForeign(store.unit));
    // Where several files each fill one global and set their own arguments, each is a plug-in or a program of its own.
    if (cell.root.kind === "global" && matches.some(({ store }) => store.unit === unit && store.origins?.length))
      matches = matches.filter(({ store }) => store.unit === unit || !this.needs.setsArguments(store.unit));
    const key = chainOf(cell).findLast(({ label }) => label.startsWith('["'))?.label;
    // Appending in turn gives each kernel its place only if nothing else appends.
    const writers = new Set(matches.flatMap(({ store }) => (store.origins?.length ? store.cell.indexedBy : [])));
    const isAppendedTo = cell.parent?.type.kind === "container" && writers.size > 1;
    return matches.map(({ store, match }) => {
      const move = (origin: Origin): Origin =>
        moved(origin, isAppendedTo ? { ...match, indices: new Map() } : match, key, unit);
      return {
        origins: store.origins?.map(move),
        presumed: store.presumed && move(store.presumed),
        root: store.cell.root,
      };
    });
  }

  private candidatesFor(cell: Cell): readonly Store[] {
    const label = lastLabelOf(cell);
    if (cell.root.kind !== "local") return this.byLabel.get(label) ?? [];
    return [ownerOf(cell), ""].flatMap((owner) => this.byOwner.get(label)?.get(owner) ?? []);
  }

  /** Undefined if two cells cannot be the same. */
  private matchOf(stored: Cell, asked: Cell): Match | undefined {
    let [theirs, ours] = [stored, asked];
    const indices = new Map<string, string>();
    while (!isAnyObject(theirs) && !isAnyObject(ours)) {
      if (!mayBeSame(theirs.label, ours.label)) return undefined;
      if (theirs.indexedBy) indices.set(theirs.indexedBy, ours.label);
      if (!theirs.parent || !ours.parent) return { from: theirs, to: ours, indices };
      [theirs, ours] = [theirs.parent, ours.parent];
    }
    return theirs !== stored && stored.memberCount > 0 && this.classes.areRelated(theirs.type, ours.type)
      ? { from: theirs, to: ours, indices }
      : undefined;
  }
}

function allOf(lists: readonly Origins[] | undefined): Origins {
  return lists?.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function ownerOf({ root }: Cell): string {
  return root.kind === "local" ? root.id : "";
}

function resultsAmong(texts: Origins = []): string[] {
  return texts.flatMap((text) => {
    if (text.kind === "joined") return text.pieces.flatMap(resultsAmong);
    return text.kind === "result" ? text.name : [];
  });
}

/** Some parts of the object that an origin is, or points to. */
function cellBehind(origin: Origin, parts: readonly Cell[]): Cell | undefined {
  if (origin.kind !== "stored" && origin.kind !== "address") return undefined;
  const isPointee = origin.kind === "address" && !holdsElements(origin.cell) && isElement(parts[0]?.label ?? "");
  return parts.slice(isPointee ? 1 : 0).reduce(partOf, origin.cell);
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
function moved(origin: Origin, match: Match, key: string | undefined, unit: string): Origin {
  const all = (origins: Origins): Origins => origins?.map((each) => moved(each, match, key, unit));
  if (origin.kind === "kernel") return { ...origin, names: all(origin.names) };
  if (origin.kind === "joined") return { ...origin, pieces: origin.pieces.map(all) };
  if (origin.kind === "own name" && key) return { kind: "text", text: JSON.parse(key.slice(1, -1)), unit };
  return "cell" in origin ? { ...origin, cell: movedCell(origin.cell, match) } : origin;
}

function movedCell(cell: Cell, match: Match): Cell {
  const { from, to, indices } = match;
  if (cell.key === from.key && isAnyObject(from)) return to;
  if (!cell.parent) return cell;
  const parent = movedCell(cell.parent, match);
  const label = indices.get(cell.indexedBy ?? "");
  if (label) return partOf(parent, { ...cell, label, indexedBy: undefined });
  return parent === cell.parent ? cell : partOf(parent, cell);
}
