import { Unresolved } from "../../model/certainty";
import { bestBy, cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { elementOf } from "../../model/types";
import type { Target } from "../../targets/target";
import { dirname, nearest, resolvePath, stemOf } from "../../workspace/paths";
import { scanText, wordPattern } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { type BuildOptions, buildOptionsIn } from "../host/build-options";
import { type HostFile, traitsOf } from "../host/host-file";
import { interfaceOf } from "./crossings";
import { type Program, TIE_STRENGTH } from "./programs";
import type { TieFinder } from "./ties";

/** A program as one host has the device's compiler read it. */
export interface Build {
  readonly view: View;
  readonly options: BuildOptions;
  /** The other sources that this host hands to the compiler. */
  readonly companions: readonly Source[];
}

const NAMES_FILES_BY_PATTERN = /%[\w.]*\w[\w-]*\.cl\b/;
const MOST_JOINED_SOURCES = 8;

/** Reads programs with the options that their hosts pass, joined to the sources that they lean on. */
export class DeviceViews {
  private readonly optionsByView = new Map<View | undefined, Map<string, BuildOptions>>();
  private readonly buildersByFolder = new Map<string, readonly HostFile[]>();
  private genericBuilders: readonly HostFile[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly hosts: readonly HostFile[],
    private readonly ties: TieFinder,
  ) {}

  /** As its most strongly tied host builds it, or as it stands. */
  usual(program: Program, device: Target): Build | undefined {
    const host = bestBy(program.ties.values(), (tie) => tie.strength)[0]?.host;
    return this.build(program, device, host, host?.views[0]);
  }

  build(program: Program, target: Target, host: HostFile | undefined, hostView: View | undefined): Build | undefined {
    const embedded = host && hostView ? host.embeddedIn(hostView) : [];
    const main = embedded.find(({ key }) => key === program.embeddedKey)?.source ?? program.source;
    const files = host
      ? [...this.ties.programsOf(host)].filter(
          (each) => each.embeddedKey === undefined && (each.ties.get(host)?.strength ?? 0) > TIE_STRENGTH.alike,
        )
      : [];
    const companions = [...embedded, ...files].map(({ source }) => source).filter((source) => source !== main);
    const options = this.optionsFor(program, host, hostView);
    const bases = host ? [dirname(host.path), ...this.workspace.files.roots] : [];
    const includeDirectories = unique(
      options.includeDirectories.flatMap((path) => bases.map((base) => resolvePath(base, path))),
    );

    const prefix: Source[] = [];
    for (;;) {
      const view = this.workspace.view({
        main,
        language: "opencl",
        target,
        defines: options.defines,
        includeDirectories,
        prefix: [...prefix],
      });
      const provider = view && prefix.length < MOST_JOINED_SOURCES ? this.provider(view, companions) : undefined;
      if (!provider) return view && { view, options, companions };
      prefix.unshift(provider);
    }
  }

  /**
   * A host that builds programs itself is taken at its word. Any other leaves that to shared code, whose options
   * may be meant for other programs too, and so count as assumptions.
   */
  private optionsFor(program: Program, host: HostFile | undefined, hostView: View | undefined): BuildOptions {
    const buildCalls = host ? traitsOf(host.source).buildCalls : 0;
    const builders =
      buildCalls > 0 ? [] : this.buildersNear(host?.path ?? program.path).filter((builder) => builder !== host);
    const byBuilders = cached(this.optionsByView, hostView, () => new Map());
    return cached(byBuilders, builders.map(({ path }) => path).join(), () => {
      const buildsSeveral = host !== undefined && buildCalls !== 1 && this.ties.programsOf(host).size > 1;
      const own = buildOptionsIn(host && hostView ? host.stringsIn(hostView) : [], buildCalls <= 1 && !buildsSeveral);
      const strings = builders.flatMap((builder) => {
        const view = builder.views.find(({ target }) => target === hostView?.target) ?? builder.views[0];
        return view ? builder.stringsIn(view) : [];
      });
      return combined(buildOptionsIn(strings, false), own);
    });
  }

  private buildersNear(path: string): readonly HostFile[] {
    this.genericBuilders ??= this.hosts.filter((host) => {
      const { buildCalls, holdsDeviceText } = traitsOf(host.source);
      if (buildCalls === 0 || !holdsDeviceText) return false;
      return (
        this.ties.programsOf(host).size === 0 ||
        scanText(host.source).strings.some((text) => NAMES_FILES_BY_PATTERN.test(text))
      );
    });
    return cached(this.buildersByFolder, dirname(path), () =>
      nearest(path, this.genericBuilders ?? [], (host) => host.path),
    );
  }

  /** A source that is not yet part of the view, and defines a name that its kernels' types lack. */
  private provider(view: View, companions: readonly Source[]): Source | undefined {
    const { path } = view.recipe.main.file;
    for (const name of missingNames(view)) {
      const word = wordPattern(name);
      const defines = new RegExp(
        `#\\s*define\\s+${word}|(struct|union|enum)\\s+${word}\\s*\\{|(\\}|\\btypedef\\b)[^;{}]*${word}\\s*;`,
      );
      const offers = (source: Source): boolean =>
        source.text.includes(name) && !view.unit.sources.includes(source) && defines.test(scanText(source).code);
      const near = this.workspace.sources.filter(({ file }) => dirname(file.path) === dirname(path));
      const tiers = [
        companions,
        near.filter((source) => stemOf(source.file.path) === stemOf(path) && this.workspace.isHeader(source)),
        near.filter((source) => this.workspace.languageOf(source) === "opencl" && !traitsOf(source).holdsKernelText),
      ];
      for (const tier of tiers) {
        const [only, ...others] = tier.filter(offers);
        if (only && others.length === 0) return only;
      }
    }
    return undefined;
  }
}

function combined(shared: BuildOptions, own: BuildOptions): BuildOptions {
  return {
    defines: [...shared.defines.filter(({ name }) => !own.unsure.has(name)), ...own.defines],
    includeDirectories: own.includeDirectories,
    unsure: new Map([...shared.unsure, ...own.unsure]),
    mayDefineAnything: shared.mayDefineAnything || own.mayDefineAnything,
    modernStandard: shared.modernStandard || own.modernStandard,
  };
}

function missingNames(view: View): string[] {
  const { kernels, parameters, crossings } = interfaceOf(view);
  const failures = [
    ...parameters.map(({ type }) => elementOf(type)).map((type) => (type.kind === "unknown" ? type.why : undefined)),
    ...crossings.map(({ named }) => view.layoutOf(named)),
  ];
  // With no kernel in sight, the word in front of `void` may be the macro that makes one.
  const leadingWords =
    kernels.length > 0
      ? []
      : view.unit.functions().flatMap(
          ({
            entry: {
              item: { tokens },
            },
          }) => (tokens[1]?.text === "void" && /^[A-Z_]+$/.test(tokens[0]?.text ?? "") ? [tokens[0]?.text] : []),
        );
  const names = failures.map((failure) => (failure instanceof Unresolved ? failure.missingName : undefined));
  return unique([...names, ...leadingWords]).filter((name) => name !== undefined);
}
