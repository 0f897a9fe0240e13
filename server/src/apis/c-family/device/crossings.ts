import { NO_ASSUMPTIONS, Unresolved } from "../../../model/certainty";
import { cached, groupBy, uniqueBy } from "../../../model/collections";
import { type NamedRecord, namedRecordIn, type RecordType } from "../../../model/types";
import type { FunctionDefinition } from "../../../model/unit";
import type { View } from "../../../workspace/view";
import { cudaInterfaceOf } from "../../cuda/interface";
import { castsOf, mayCastBuffers, type Pointer } from "./casts";
import { type Parameter, parameterOf } from "./parameters";

export type { Parameter };

/** One way in which a record reaches a kernel. */
export interface Use {
  readonly parameter: Parameter;
  /** For a buffer that is cast to the record, the new pointer. */
  readonly cast?: Pointer;
}

/** A record that a program's kernels get from the host. */
export interface Crossing {
  readonly named: NamedRecord;
  readonly uses: readonly Use[];
  /** The records that hold it, outermost first; the uses are then those of the outermost. */
  readonly holders: readonly RecordType[];
  /** In CUDA and HIP, the ways in which it crosses without being what a parameter is or points to. */
  readonly otherWays?: readonly OtherWay[];
  /** In CUDA and HIP, the same in both passes over a file, even where they give it different names. */
  readonly route?: string;
}

/** `pointer`: something that crosses points to it. */
export type OtherWay = "symbol" | "array symbol" | "pointer";

export interface KernelInterface {
  readonly kernels: readonly FunctionDefinition[];
  readonly parameters: readonly Parameter[];
  readonly crossings: readonly Crossing[];
}

const interfaces = new WeakMap<View, KernelInterface>();

export function interfaceOf(view: View): KernelInterface {
  return cached(interfaces, view, () => {
    if (view.recipe.dialect) return cudaInterfaceOf(view);
    const kernels = view.unit.functions("kernel");
    const parameters = kernels.flatMap((kernel) =>
      kernel.parameters.flatMap((declaration, index) => parameterOf(declaration, kernel, index, view) ?? []),
    );
    const searchesCasts = mayCastBuffers(view, kernels);
    const found = parameters.flatMap((parameter): { named: NamedRecord; use: Use }[] => {
      const { kernel, name, space, type, assumed } = parameter;
      const own = namedRecordIn(type, assumed);
      const casts = searchesCasts && space !== "value" && space !== "local" ? castsOf(kernel, name, view) : [];
      const others = casts.filter(({ named }) => named.record !== own?.record);
      return [
        ...(own ? [{ named: own, use: { parameter } }] : []),
        ...others.map(({ named, cast }) => ({ named, use: { parameter, cast } })),
      ];
    });
    const crossings = Array.from(groupBy(found, ({ named }) => named.record).values(), (group) => ({
      named: group[0].named,
      uses: group.map(({ use }) => use),
      holders: [],
    }));
    return { kernels, parameters, crossings };
  });
}

/** The named records among a crossing type's members, which cross with it. */
export function heldBy({ named, uses, otherWays, holders: outer }: Crossing): Crossing[] {
  const holders = [...outer, named.record];
  const body = named.record.body();
  const held =
    body instanceof Unresolved ? [] : body.fields.flatMap(({ type }) => namedRecordIn(type, NO_ASSUMPTIONS) ?? []);
  return uniqueBy(held, ({ record }) => record)
    .filter(({ name, record }) => name !== "" && !holders.includes(record))
    .map((inner) => ({ named: inner, uses, otherWays, holders }));
}

export function sameCrossingIn(view: View, wanted: Crossing): Crossing | undefined {
  const search = (crossings: readonly Crossing[]): Crossing | undefined => {
    if (crossings.length === 0) return undefined;
    return (
      crossings.find(({ named, route }) => named.name === wanted.named.name || (route && route === wanted.route)) ??
      search(uniqueBy(crossings.flatMap(heldBy), ({ named }) => named.record))
    );
  };
  return search(interfaceOf(view).crossings);
}

/** It crosses only by a cast or behind another pointer, and so may be the kernels' own affair. */
export function isIndirect({ uses, otherWays = [] }: Crossing): boolean {
  return uses.every(({ cast }) => cast) && otherWays.every((way) => way === "pointer");
}
