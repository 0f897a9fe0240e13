import { type Binding, type Macro, sameBinding } from "./macro";

/** One piece of the preprocessor's state: a macro's name, the pack stack, a `#pragma once`. */
export class Slot<Value = unknown> {
  value: Value | undefined = undefined;
  /** The newest recording that has read or written this slot. */
  touchedBy = 0;

  constructor(readonly same: (a: never, b: never) => boolean = Object.is) {}
}

export interface Change {
  readonly kind: "change";
  readonly slot: Slot;
  readonly value: unknown;
}

/** The slots that a file consulted before it set them, and what it found there. */
export interface Consulted {
  readonly slots: Slot[];
  readonly values: unknown[];
}

/**
 * All state that an included file can see, in slots whose reads are recorded.
 * A file's result holds wherever the slots that it consulted have the same values.
 */
export class State {
  private readonly macros = new Map<string, Slot<Binding>>();
  private readonly others = new Map<string, Slot>();
  private readonly recordings: { readonly id: number; readonly consulted: Consulted }[] = [];
  private readonly written: Slot[] = [];
  private clock = 0;

  macroSlot(name: string): Slot<Binding> {
    let slot = this.macros.get(name);
    if (!slot) {
      slot = new Slot(sameBinding);
      this.macros.set(name, slot);
    }
    return slot;
  }

  /** A body has hundreds of words that are no macro, and recording each would cost more than sharing saves. */
  readIfMacro(name: string): Macro | undefined {
    const slot = this.macros.get(name);
    return slot?.value?.macro && this.read(slot)?.macro;
  }

  /** A slot that is not a macro. Its values must be immutable, and are compared by identity. */
  slot<Value>(key: string): Slot<Value> {
    let slot = this.others.get(key);
    if (!slot) {
      slot = new Slot();
      this.others.set(key, slot);
    }
    return slot as Slot<Value>;
  }

  read<Value>(slot: Slot<Value>): Value | undefined {
    if (slot.touchedBy === this.clock) return slot.value;
    for (let index = this.recordings.length - 1; index >= 0; index--) {
      const recording = this.recordings[index];
      if (!recording || recording.id <= slot.touchedBy) break;
      recording.consulted.slots.push(slot);
      recording.consulted.values.push(slot.value);
    }
    slot.touchedBy = this.clock;
    return slot.value;
  }

  write<Value>(slot: Slot<Value>, value: Value | undefined): void {
    if (slot.value === undefined) this.written.push(slot);
    slot.value = value;
    slot.touchedBy = this.clock;
  }

  /** Empties every slot, for the next view. */
  reset(): void {
    for (const slot of this.written) slot.value = undefined;
    this.written.length = 0;
    this.recordings.length = 0;
  }

  /** Runs `action` and tells what it consulted. */
  record(action: () => void): Consulted {
    const consulted: Consulted = { slots: [], values: [] };
    this.recordings.push({ id: ++this.clock, consulted });
    action();
    this.recordings.pop();
    return consulted;
  }

  stillHolds({ slots, values }: Consulted): boolean {
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as Slot;
      if (slot.value !== values[index] && !slot.same(slot.value as never, values[index] as never)) return false;
    }
    return true;
  }

  /** Has the effect of a recorded file without reading it. */
  replay(consulted: Consulted, changes: readonly Change[]): void {
    if (this.recordings.length > 0) for (const slot of consulted.slots) this.read(slot);
    for (const { slot, value } of changes) this.write(slot, value);
  }
}
