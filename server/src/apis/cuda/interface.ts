import { blockText } from "../../languages/c-family/translation-unit";
import type { OtherWay, Parameter, Port } from "../../link/ports";
import { type Assumption, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { groupBy, unique } from "../../model/collections";
import { spanKey } from "../../model/source";
import { elementOf, type NamedRecord, namedRecordIn, type RecordType, type Type } from "../../model/types";
import { mayMatter } from "../../workspace/text-scan";
import { unqualified, type View } from "../../workspace/view";
import type { KernelInterface } from "../c-family/device/crossings";
import { parameterOf } from "../c-family/device/parameters";
import { castsOf } from "../c-family/device/pointers";
import { instantiatedParameters } from "./launched";
import { symbolsOf } from "./symbols";

/** One way in which a type crosses. */
interface Way {
  readonly type: Type;
  readonly assumed: readonly Assumption[];
  readonly route: string;
  readonly port?: Port;
  readonly other?: OtherWay;
  /** The device's variable that it starts from. */
  readonly symbol?: string | undefined;
  /** The variable or member that holds the pointer to it. */
  readonly holder?: string | undefined;
}

/** Pointers can lead to ever new instances of a template. */
const MOST_WAYS = 5000;
const OPTIX_PROGRAM = /^__(raygen|miss|closesthit|anyhit|intersection|exception)__/;
export const SBT_DATA = "optixGetSbtDataPointer";

/** What crosses in a CUDA or HIP file. Both passes have an interface, and their routes say what corresponds. */
export function cudaInterfaceOf(view: View, namedVariables: readonly string[]): KernelInterface {
  const kernels = view.unit.functions("kernel");
  const parameters: Parameter[] = [];
  const ways: Way[] = [];
  const counts = new Map<string, number>();
  for (const kernel of kernels) {
    // Overloads that one macro defines share a name and a span.
    const site = `${spanKey(kernel.name.span)} ${kernel.name.text}`;
    const ordinal = counts.get(site) ?? 0;
    counts.set(site, ordinal + 1);
    const templated = new Set(kernel.templateParameters.map(({ name }) => name));
    const all = kernel.parameters.flatMap((declaration, index) => parameterOf(declaration, kernel, index, view) ?? []);
    const dependent = all.filter(({ typeText }) =>
      typeText === "" ? templated.size > 0 : typeText.split(/\W+/).some((word) => templated.has(word)),
    );
    const own = all.filter((parameter) => !dependent.includes(parameter));
    parameters.push(...own);
    const placed = [...own.map((parameter) => ({ parameter, place: "" })), ...instantiatedParameters(dependent, view)];
    for (const { parameter, place } of placed) {
      const { type, assumed, index, name, space } = parameter;
      const route = `${site} ${ordinal} ${index} ${place}`;
      ways.push({ type, assumed, route, port: { parameter } });
      for (const named of space !== "value" && isUntyped(type) ? castsOf(kernel, name, view) : []) {
        ways.push({ type: named.type, assumed, route: `${route} as ${named.name}`, port: { parameter, isCast: true } });
      }
    }
  }
  for (const named of bindingRecordsOf(view)) {
    ways.push({ type: named.type, assumed: named.assumed, route: `${SBT_DATA} as ${named.name}`, other: "pointer" });
  }
  for (const { name, type, assumed, isArray } of symbolsOf(view, namedVariables)) {
    ways.push({
      type,
      assumed,
      route: name,
      other: isArray ? "array symbol" : "symbol",
      symbol: name,
      holder: unqualified(name),
    });
  }

  const found: (Way & { named: NamedRecord })[] = [];
  const opened = new Set<RecordType>();
  for (let index = 0; index < Math.min(ways.length, MOST_WAYS); index++) {
    const way = ways[index] as Way;
    const named = namedRecordIn(way.type, way.assumed);
    if (named && !named.span.file.builtIn) found.push({ ...way, named });
    ways.push(...waysWithin(way, opened));
  }
  const crossings = Array.from(groupBy(found, ({ named }) => named.record).values(), (group) => ({
    named: group[0].named,
    route: group[0].route,
    ports: group.flatMap(({ port }) => port ?? []),
    otherWays: unique(group.flatMap(({ other }) => other ?? [])),
    symbols: unique(group.flatMap(({ symbol }) => symbol ?? [])),
    pointers: unique(group.flatMap(({ other, holder }) => (other === "pointer" && holder) || [])),
    holders: [],
  }));
  return { kernels, parameters, crossings };
}

export function isOptixProgram({ unit }: View): boolean {
  return unit.functions("kernel").some(({ name }) => OPTIX_PROGRAM.test(name.text));
}

/** OptiX programs take no parameters. They cast a pointer to the data that the host put in its binding table. */
function bindingRecordsOf(view: View): NamedRecord[] {
  if (!isOptixProgram(view)) return [];
  const readers = view.unit.functions().filter(({ block }) => mayMatter(() => blockText(block).includes(SBT_DATA)));
  return readers.flatMap((reader) => castsOf(reader, SBT_DATA, view));
}

function isUntyped(type: Type): boolean {
  const element = elementOf(type);
  return element.kind === "void" || (element.kind === "integer" && element.name === "char");
}

/** What a crossing type points to, at any depth, and what a library's wrapper such as `std::array` holds. */
function waysWithin(way: Way, opened: Set<RecordType>, isWrapper = true): Way[] {
  const element = elementOf(way.type);
  const { route, symbol, holder } = way;
  if (element.kind === "pointer")
    return [{ type: element.pointee(), assumed: NO_ASSUMPTIONS, route: `${route}*`, other: "pointer", symbol, holder }];
  if (element.kind !== "record" || opened.has(element)) return [];
  opened.add(element);
  const body = element.body();
  if (body instanceof Unresolved) return [];
  const parts = [...(body.cpp?.bases ?? []).map(({ record }) => ({ name: record.name, type: record })), ...body.fields];
  return parts.flatMap(({ name, type }) => {
    const inner = { ...way, type, route: `${route}.${name}`, holder: name };
    return isWrapper && element.span.file.builtIn ? inner : waysWithin(inner, opened, false);
  });
}
