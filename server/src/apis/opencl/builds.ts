import type { BuildOptions } from "../../link/build";
import { bestBy, cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Target } from "../../targets/target";
import { viewWith } from "../../workspace/doubt";
import { dirname, nearest, resolvePath } from "../../workspace/paths";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { DeviceBuild } from "../c-family/device/device-build";
import { Joins } from "../c-family/device/joins";
import { withNeededMacros } from "../c-family/device/needed-macros";
import { buildOptionsIn, HOLDS_OPTIONS } from "../c-family/host/build-options";
import { type HostFile, traitsOf } from "../c-family/host/host-file";
import { buildArgumentsIn, isLiteral } from "../c-family/host/written-calls";
import { type Prelude, Preludes } from "./preludes";
import type { OpenclProgram } from "./programs";
import { scriptedPrefixesIn } from "./scripted";
import { Switches } from "./switches";
import type { TieFinder } from "./ties";

/** A host file on one target. */
export interface Builder {
  readonly host: HostFile;
  readonly view: View;
}

const NAMES_FILES_BY_PATTERN = /%[\w.-]+\.cl\b/;

/** Reads programs with the options that their hosts pass, joined to the sources that they lean on. */
export class ProgramBuilds {
  private readonly joins: Joins;
  private readonly preludes: Preludes;
  private readonly scriptedPrefixes: ReadonlyMap<Source, readonly Source[]>;
  private readonly builds = new Map<OpenclProgram, Map<string, DeviceBuild | null>>();
  private readonly optionsByHost = new Map<View, BuildOptions>();
  private readonly switches: Switches;
  private readonly switched = new Map<DeviceBuild, readonly DeviceBuild[]>();
  private readonly sharedOptions = new Map<string, BuildOptions>();
  private genericBuilders: readonly HostFile[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly hosts: readonly HostFile[],
    private readonly ties: TieFinder,
  ) {
    this.joins = new Joins(workspace);
    this.switches = new Switches(workspace, ties.kernelNames);
    this.scriptedPrefixes = scriptedPrefixesIn(workspace);
    this.preludes = new Preludes(workspace, hosts, ties);
  }

  /** As its most strongly tied host builds it, or as it stands. */
  usual(program: OpenclProgram, device: Target): DeviceBuild | undefined {
    const host = bestBy(program.ties.values(), (tie) => tie.strength)[0]?.host;
    const view = host?.views[0];
    return this.build(program, device, host && view && { host, view });
  }

  build(program: OpenclProgram, device: Target, user: Builder | undefined): DeviceBuild | undefined {
    const builder = joinerOf(program, user) ?? user;
    const builds = cached(this.builds, program, () => new Map());
    const key = `${device.name} ${builder?.view.target.name} ${builder?.host.path}`;
    return cached(builds, key, () => this.read(program, device, builder) ?? null) ?? undefined;
  }

  /** The same build with each set of options by which its host switches further kernels on. */
  switchedFrom(usual: DeviceBuild): readonly DeviceBuild[] {
    const { workspace } = this;
    const { view, options, companions } = usual;
    return cached(this.switched, usual, () =>
      this.switches.of(usual).flatMap((defines) => {
        const other = viewWith(defines, view, workspace);
        return other ? new DeviceBuild(other, workspace, options, companions) : [];
      }),
    );
  }

  private read(program: OpenclProgram, target: Target, builder: Builder | undefined): DeviceBuild | undefined {
    const embedded = builder?.host.embeddedIn(builder.view) ?? [];
    const main = embedded.find(({ key }) => key === program.embeddedKey)?.source ?? program.source;
    const named = builder ? this.ties.filesNamedBy(builder.host) : [];
    const companions = [...embedded.map(({ source }) => source), ...named].filter((source) => source !== main);
    const options = builder
      ? cached(this.optionsByHost, builder.view, () => this.optionsFor(builder))
      : this.optionsNear(program.path, undefined);
    const { defines, modeFlags, doubtfulFlags } = options;
    const bases = builder ? [dirname(builder.host.path), ...this.workspace.files.roots] : [];
    const includeDirectories = unique(
      options.includeDirectories.flatMap((path) => bases.map((base) => resolvePath(base, path))),
    );

    const prefix = (builder && program.prefixes.get(builder.host)) ?? this.scriptedPrefixes.get(main) ?? [];
    const offered: Prelude[] = [];
    const preludesDefining = (name: string): Source[] => {
      const found = this.preludes.defining(name, program, builder?.view.target);
      offered.push(...found);
      return found.map(({ source }) => source);
    };
    const view = this.joins.read(
      { main, language: "opencl", target, defines, includeDirectories, prefix, modeFlags, doubtfulFlags },
      companions,
      preludesDefining,
    );
    if (!view) return undefined;
    // A host that puts one string in front of the program may put its others there too.
    const joined = offered.filter(({ source }) => view.unit.sources.includes(source));
    const theirs = joined.flatMap((prelude) => [...prelude.host.optionsIn(prelude.view, false).unsure]);
    const unsure = theirs.length > 0 ? new Map([...theirs, ...options.unsure]) : options.unsure;
    const complete = withNeededMacros(view, builder ? [builder.view] : [], this.workspace);
    return new DeviceBuild(complete, this.workspace, { ...options, unsure }, companions);
  }

  /**
   * A host that builds programs itself is taken at its word. Any other leaves that to shared code, whose options
   * may be meant for other programs too, and so count as assumptions.
   */
  private optionsFor({ host, view }: Builder): BuildOptions {
    const { buildCalls } = traitsOf(host.source);
    const isForThisProgram = buildCalls === 1 || (buildCalls === 0 && this.ties.programsOf(host).size === 1);
    const own = host.optionsIn(view, isForThisProgram);
    if (buildCalls > 0 && buildArgumentsIn(host.source).flat().every(isLiteral)) return own;
    const shared = this.optionsNear(host.path, view.target);
    const loose = this.looseOptions();
    // A helper may be given the macro's name alone, to make an option of.
    const bareNames = scanText(host.source).strings.flatMap((text) => /^[A-Z_]\w*(?==|$)/.exec(text) ?? []);
    return {
      defines: [...shared.defines.filter(({ name }) => buildCalls === 0 && !own.unsure.has(name)), ...own.defines],
      includeDirectories: own.includeDirectories,
      modeFlags: own.modeFlags,
      doubtfulFlags:
        own.modeFlags.length > 0
          ? own.doubtfulFlags
          : unique([own, shared, loose].flatMap((each) => each.doubtfulFlags)),
      unsure: new Map([
        ...bareNames.map((name) => [name, []] as const),
        ...loose.unsure,
        ...shared.unsure,
        ...own.unsure,
      ]),
      mayDefineAnything: shared.mayDefineAnything || own.mayDefineAnything,
    };
  }

  private optionsNear(path: string, hostTarget: Target | undefined): BuildOptions {
    this.genericBuilders ??= this.hosts.filter((host) => this.isGenericBuilder(host));
    const builders = this.genericBuilders;
    return cached(this.sharedOptions, `${hostTarget?.name} ${dirname(path)}`, () => {
      const strings = nearest(path, builders, (host) => host.path).flatMap((host) => {
        const view = host.views.find(({ target }) => target === hostTarget) ?? host.views[0];
        return view ? host.stringsIn(view) : [];
      });
      return buildOptionsIn(strings, false);
    });
  }

  /** Options in files that are tied to no program. They may reach any build, or none. */
  private looseOptions(): BuildOptions {
    return cached(this.sharedOptions, "", () => {
      const holdsOptions = ({ source }: HostFile): boolean =>
        scanText(source).strings.some((text) => HOLDS_OPTIONS.test(text));
      const holders = this.hosts.filter((host) => this.ties.programsOf(host).size === 0 && holdsOptions(host));
      return buildOptionsIn(
        holders.flatMap((host) => host.views.slice(0, 1).flatMap((view) => host.stringsIn(view))),
        false,
      );
    });
  }

  private isGenericBuilder(host: HostFile): boolean {
    const { buildCalls, holdsDeviceText } = traitsOf(host.source);
    if (buildCalls === 0 || !holdsDeviceText) return false;
    const { strings } = scanText(host.source);
    return this.ties.programsOf(host).size === 0 || strings.some((text) => NAMES_FILES_BY_PATTERN.test(text));
  }
}

/** A program that one host joins to other files is built by that host, whichever others use it. */
function joinerOf({ prefixes }: OpenclProgram, user: Builder | undefined): Builder | undefined {
  const [host] = user && prefixes.has(user.host) ? [] : prefixes.keys();
  const view = host?.views.find(({ target }) => target === user?.view.target) ?? host?.views[0];
  return host && view && { host, view };
}
