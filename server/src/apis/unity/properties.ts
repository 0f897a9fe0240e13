import { bestBy, cached, groupBy, unique } from "../../model/collections";
import type { Source, SourceFile } from "../../model/source";
import { extensionOf, sharedFolderCount, stemOf } from "../../workspace/paths";
import { scanText, wordsIn } from "../../workspace/text-scan";
import type { GraphicsHost } from "../graphics/host";
import type { Port } from "../graphics/ports";
import type { Binding, Stride } from "./bindings";

type Reader = Port["readers"][number];

/** A binding, with how sure it is that a port is what it reaches. */
export interface Bound {
  readonly binding: Binding;
  /** Nothing else of that name comes as close, on either side. */
  readonly isSingledOut: boolean;
}

/** Each clue outweighs all those after it, and the share of a script's strings that a shader has comes last. */
const NAMED = 1000;
const PER_FOLDER = 10;
const LIKE_NAME = 2;

/**
 * Tells which shaders a script's bindings reach. The inspector assigns a script its shader, so the code seldom says.
 * The property's name decides, and among namesakes the nearest.
 */
export class Properties {
  private readonly bindings: ReadonlyMap<string, readonly Binding[]>;
  private readonly ports: ReadonlyMap<string, readonly Port[]>;
  private readonly bound = new Map<Port, readonly Bound[]>();
  private readonly scores = new Map<Reader["view"], Map<SourceFile, number>>();

  constructor(
    bindings: readonly Binding[],
    ports: readonly Port[],
    private readonly hostAt: (file: SourceFile) => GraphicsHost | undefined,
  ) {
    this.bindings = groupBy(bindings, ({ property, isConstant }) => `${property} ${isConstant}`);
    this.ports = groupBy(ports.filter(isUnitys), keyOf);
  }

  /** Unity fills a cbuffer itself, from values that are set by name, unless a script binds a buffer to it. */
  isSetByName(port: Port): boolean {
    return isUnitys(port) && port.forms[0].block.storage === "uniform" && !this.bindings.has(keyOf(port));
  }

  /** Every binding of a port's name, wherever it is. */
  namesakesOf(port: Port): readonly Binding[] {
    return (isUnitys(port) && this.bindings.get(keyOf(port))) || [];
  }

  /** The buffers of a port's name that the same shader declares in other branches of a conditional. */
  alternativesTo(port: Port): Port[] {
    const isInOtherBuild = (other: Reader): boolean =>
      port.readers.some(({ shader, view }) => shader === other.shader && view !== other.view);
    return (this.ports.get(keyOf(port)) ?? []).filter((other) => other !== port && other.readers.some(isInOtherBuild));
  }

  /** The ports, other than copies of one, that the buffer with a stride is bound to. */
  othersFedBy({ site }: Stride, port: Port): Port[] {
    const isFed = (other: Port): boolean =>
      this.of(other).some(({ binding }) => binding.strides.some((stride) => stride?.site.code === site.code));
    return [...this.ports.values()].flat().filter((other) => !hasCopyAmong(port, [other]) && isFed(other));
  }

  /** The bindings that are nearest to a port, unless each is nearer still to another. */
  of(port: Port): readonly Bound[] {
    return cached(this.bound, port, () => {
      const all = this.namesakesOf(port);
      const nearest = unique(
        port.readers.flatMap((reader) =>
          bestBy(
            all.filter((binding) => canReach(binding, reader)),
            (binding) => this.scoreOf(binding, reader),
          ),
        ),
      );
      return nearest.flatMap((binding) => {
        const own = this.scoreOfPort(binding, port);
        const rivals = (this.ports.get(keyOf(port)) ?? []).filter((other) => other !== port);
        const lead = own - Math.max(...rivals.map((other) => this.scoreOfPort(binding, other)));
        // One buffer often feeds several shaders of a folder, each with its own copy of the struct.
        const isAsNear = lead > -PER_FOLDER / 2 && hasCopyAmong(port, rivals);
        if (lead < 0 && !isAsNear) return [];
        const others = all.filter((other) => other.file !== binding.file);
        const leadOverScripts = own - Math.max(...others.map((other) => this.scoreOfPort(other, port)));
        return { binding, isSingledOut: leadOverScripts >= 1 && (lead >= 0 || others.length === 0) };
      });
    });
  }

  private scoreOfPort(binding: Binding, { readers }: Port): number {
    const reached = readers.filter((reader) => canReach(binding, reader));
    return Math.max(...reached.map((reader) => this.scoreOf(binding, reader)));
  }

  private scoreOf({ file }: Binding, { shader, view }: Reader): number {
    const known = cached(this.scores, view, () => new Map());
    return cached(known, file, () => {
      const host = this.hostAt(file);
      const strings = unique(host?.strings ?? []);
      const { source } = shader;
      const [ours, theirs] = [file.path, source.file.path].map((path) => stemOf(path).toLowerCase()) as [
        string,
        string,
      ];
      const title = titleOf(source);
      const isNamed = ours === theirs || strings.some((text) => text === title || isPathOf(source, text));
      const names = strings.filter((text) => /^\w+$/.test(text));
      const shared = names.filter((name) => view.unit.sources.some((each) => wordsIn(each).has(name)));
      return (
        (isNamed ? NAMED : 0) +
        PER_FOLDER * sharedFolderCount(file.path, source.file.path) +
        (ours.includes(theirs) || theirs.includes(ours) ? LIKE_NAME : 0) +
        (shared.length + 1) / (names.length + 2)
      );
    });
  }
}

export function isUnitys({ forms: [{ view }] }: Port): boolean {
  return view.options.compiledWith?.isForUnity === true;
}

function keyOf({ forms: [{ block }] }: Port): string {
  return `${block.name} ${block.storage === "uniform"}`;
}

function canReach({ program }: Binding, { shader }: Reader): boolean {
  const extension = extensionOf(shader.source.file.path);
  if (extension === ".compute") return program !== "material";
  return extension !== ".shader" || program !== "compute";
}

/** Whether another shader has the buffer with elements of the same name. */
function hasCopyAmong(port: Port, rivals: readonly Port[]): boolean {
  const elementOf = ({ forms: [{ block }] }: Port): string | undefined => {
    const body = block.body();
    return "members" in body ? body.members[0]?.typeText : undefined;
  };
  return rivals.some((other) => elementOf(other) === elementOf(port));
}

/** The name by which `Shader.Find` knows a `.shader` file. */
function titleOf(source: Source): string | undefined {
  return extensionOf(source.file.path) === ".shader" ? scanText(source).strings[0] : undefined;
}

/** As `Resources.Load` or `AssetDatabase` takes it. */
function isPathOf({ file: { path } }: Source, text: string): boolean {
  return path.endsWith(`/${text}`) || path.replace(/\.\w+$/, "").endsWith(`/Resources/${text}`);
}
