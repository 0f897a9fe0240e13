import { interfaceOf } from "../../../apis/c-family/device/crossings";
import { programFilesIn, programsEmbeddedIn } from "../../../apis/dotnet/kernel-programs";
import { CSharpLink } from "../../../apis/dotnet/launches";
import type { Import } from "../../../apis/pinvoke/imports";
import { functionBehind, type NativeFunction, type NativeValue } from "../../../apis/pinvoke/native-function";
import { Natives } from "../../../apis/pinvoke/natives";
import { contentsOf } from "../../../link/compare/shape";
import type { Mismatch } from "../../../link/pair";
import { cached } from "../../../model/collections";
import { spanKey } from "../../../model/source";
import { elementOf, type RecordType, type Type } from "../../../model/types";
import type { Definition } from "../../../semantics/csharp/types";
import type { Target } from "../../../targets/target";
import type { Workspace } from "../../../workspace/workspace";
import type { Surroundings } from "../surroundings";
import type { Place } from "./code";

const finders = new WeakMap<Workspace, Map<Target, Natives>>();

/** The function that an import calls on one host. */
export function nativeFunctionOf(
  entry: Import,
  host: Target,
  { workspace, sides }: Surroundings,
): NativeFunction | undefined {
  const known = cached(finders, workspace, () => new Map());
  return cached(known, host, () => new Natives(workspace, { ...sides.hosts, targets: [host] })).find(entry)
    ?.functions[0];
}

/** Says whether native code or a kernel reads what it is given in the layout that a fix brings about. */
export class NativeSide {
  constructor(
    private readonly mismatch: Mismatch,
    private readonly surroundings: Surroundings,
  ) {}

  /** Whether a parameter of an import, or else its result, is declared with the twin of one of the types. */
  importTakes(entry: Import, index: number | "result", types: ReadonlySet<Definition>): boolean {
    const { device, host } = this.mismatch;
    const { runtimes } = this.surroundings.sides;
    const target = host.target === device.target || device.target.dialect ? runtimes[0]?.native : device.target;
    const native = target && nativeFunctionOf(entry, target, this.surroundings);
    const takes = (value: NativeValue | undefined): boolean => {
      const callback = native && value?.type && functionBehind(value.type, native.name, native.view);
      if (callback) return [callback.result, ...callback.parameters].some(takes);
      return value?.type !== undefined && this.leadsToTwin(value.type, types);
    };
    return takes(index === "result" ? native?.result : native?.parameters[index]);
  }

  /** Whether each of the types that a call hands to a kernel goes to a parameter that is declared with such a twin. */
  kernelTakes({ code, at }: Place, types: ReadonlySet<Definition>): boolean {
    const { workspace, sides } = this.surroundings;
    const { target } = this.mismatch.device;
    const [runtime] = sides.runtimes;
    const word = code.tokens[at];
    const given = runtime && word ? CSharpLink.of(workspace, runtime, target).structsPassedAt(word) : [];
    const own = given.filter(({ type }) => types.has(type.definition));
    const programs = [...programFilesIn(workspace), ...programsEmbeddedIn(code.file)];
    const takes = (kernel: string, index: number | undefined): boolean =>
      programs
        .filter(({ kernelNames }) => kernelNames.includes(kernel))
        .flatMap(({ source }) => workspace.deviceView(source, target, []) ?? [])
        .flatMap((view) => interfaceOf(view).crossings)
        .some(
          ({ named, ports }) =>
            this.isTwin(named.record, types) &&
            ports.some(({ parameter }) => parameter.index === index && parameter.kernel.name.text === kernel),
        );
    return own.length > 0 && own.every(({ kernels, index }) => kernels?.every((kernel) => takes(kernel, index)));
  }

  private leadsToTwin(type: Type, types: ReadonlySet<Definition>): boolean {
    let element = elementOf(type);
    while (element.kind === "pointer") element = elementOf(element.pointee());
    return element.kind === "record" && this.isTwin(element, types);
  }

  /** A holder's twin counts, since verification compares the two again. Another twin of the struct itself must be just like the first. */
  private isTwin(record: RecordType, types: ReadonlySet<Definition>): boolean {
    const { host, device } = this.mismatch;
    const ownKey = spanKey(host.layout.record.span);
    const keys = new Set([...types].flatMap(({ parts }) => parts.map(({ name }) => spanKey(name.span))));
    const wanted = contentsOf(device.layout.record, device.measurer);
    return this.surroundings.boundary.pairs.some((pair) => {
      if (spanKey(pair.device.span) !== spanKey(record.span) || pair.status === "unresolved") return false;
      if (spanKey(pair.host.span) !== ownKey) return keys.has(spanKey(pair.host.span));
      return [...pair.comparisons.values()].some(
        (each) => contentsOf(each.device.layout.record, each.device.measurer) === wanted,
      );
    });
  }
}
