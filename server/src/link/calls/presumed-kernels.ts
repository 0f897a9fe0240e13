import { type Cell, indexOf } from "./cells";
import type { Classes } from "./classes";
import { presumedOfTexts } from "./presumption";
import type { Stores } from "./stores";
import { hasOrigin, type Origin, type Origins } from "./values";

/** Past this, a chain of objects is taken to go round in a circle. */
const MOST_MEMBERS = 8;

/** Finds the kernels that a handle is presumed to be, by the names that went into the objects around it. */
export class PresumedKernels {
  private readonly found: Origin[] = [];
  private readonly answers = new Map<string, boolean>();

  private constructor(
    private readonly stores: Stores,
    private readonly classes: Classes,
    private readonly unit: string,
  ) {}

  /** Undefined if something else may be there too. */
  static behind(handle: Origins, stores: Stores, classes: Classes, unit: string): Origins {
    const search = new PresumedKernels(stores, classes, unit);
    const isExplained = handle?.every((origin) => search.explains(origin));
    const isPresumed = search.found.some((origin) => origin.kind === "kernel" && origin.isPresumed);
    return isExplained && isPresumed ? stores.resolve(search.found, unit) : undefined;
  }

  private explains(origin: Origin): boolean {
    if (origin.kind === "stored" || origin.kind === "address") return this.explainsCell(origin.cell);
    const names = origin.kind === "kernel" ? this.stores.resolve(origin.names, this.unit) : undefined;
    const isNamed = names !== undefined && names.length > 0 && names.every(({ kind }) => kind === "text");
    if (isNamed) this.found.push(origin);
    return isNamed;
  }

  /** Whether all that is stored in a cell, or in an object that has no other kernel, came of a name. */
  private explainsCell(cell: Cell): boolean {
    const known = this.answers.get(cell.key);
    if (known !== undefined || cell.memberCount > MOST_MEMBERS) return known ?? false;
    this.answers.set(cell.key, false);
    const { parent } = cell;
    const holder = parent && this.isOnlyOneIn(parent, cell) ? parent : undefined;
    const answer =
      (holder && this.explainsCell(holder) && this.explainsReplacements(cell)) ||
      this.explainsKey(cell) ||
      this.explainsStores(cell) ||
      this.explainsDefault(cell);
    this.answers.set(cell.key, answer);
    return answer;
  }

  /** An object's own methods may lose track of its kernel, but other code that writes to it may put in any. */
  private explainsReplacements(cell: Cell): boolean {
    return this.stores.storesTo(cell, this.unit).every(({ root, origins }) => {
      if (root.kind !== "outside") return true;
      const kernels = origins?.filter(({ kind }) => kind === "kernel") ?? [];
      for (const kernel of kernels) this.explains(kernel);
      return root.parameterOf === undefined || (origins !== undefined && !hasOrigin({ origins }, "result"));
    });
  }

  private explainsStores(cell: Cell): boolean {
    const count = this.found.length;
    const stores = this.stores
      .storesTo(cell, this.unit)
      .filter(({ presumed, origins }) => presumed || origins?.length !== 0);
    this.found.push(...stores.flatMap(({ presumed }) => presumed ?? []));
    const isExplained =
      stores.length > 0 &&
      stores.every(({ presumed, origins }) => presumed || origins?.every((each) => this.explains(each)));
    if (!isExplained) this.found.length = count;
    return isExplained;
  }

  /** A member that nothing assigns to is what its declaration makes it of. */
  private explainsDefault(cell: Cell): boolean {
    const presumed = presumedOfTexts(cell.field?.defaultTexts ?? [], cell.label, this.unit);
    if (!presumed || this.stores.storesTo(cell, this.unit).length > 0) return false;
    this.found.push(presumed);
    return true;
  }

  /** A table of kernels is keyed by their names. */
  private explainsKey(cell: Cell): boolean {
    const text = indexOf(cell);
    const presumed = presumedOfTexts(typeof text === "string" ? [text] : [], cell.label, this.unit);
    if (presumed) this.found.push(presumed);
    return presumed !== undefined;
  }

  private isOnlyOneIn(parent: Cell, part: Cell): boolean {
    if (part.role === "element") return parent.type.kind === "pointer" && indexOf(part) === 0;
    return (
      parent.type.kind === "class" && part.field !== undefined && this.classes.hasOneOf(parent.type, part.field.type)
    );
  }
}
