import { cached, uniqueBy } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Target } from "../../targets/target";
import { nearest } from "../../workspace/paths";
import { definedNamesIn, scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { type HostFile, traitsOf } from "../c-family/host/host-file";
import type { OpenclProgram } from "./programs";
import type { TieFinder } from "./ties";

/** Declarations in a host's string, which that host puts in front of programs that other files hold. */
export interface Prelude {
  readonly source: Source;
  readonly host: HostFile;
  readonly view: View;
}

/** Finds the preludes in a workspace's shared code. */
export class Preludes {
  private readonly hostsByName = new Map<string, readonly HostFile[]>();
  private holders: readonly Source[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly hosts: readonly HostFile[],
    private readonly ties: TieFinder,
  ) {}

  /** The nearest that define a name. A host that has other programs, and not this one, keeps its strings for those. */
  defining(name: string, program: OpenclProgram, hostTarget: Target | undefined): Prelude[] {
    const hosts = this.hostsQuoting(name).filter(
      (host) => program.ties.has(host) || this.ties.programsOf(host).size === 0,
    );
    const preludes = hosts.flatMap((host) => {
      const view = host.views.find(({ target }) => target === hostTarget) ?? host.views[0];
      if (!view) return [];
      return host.embeddedIn(view).flatMap(({ key, source, hasKernel, hasCudaKernel }) => {
        const { macros, types } = definedNamesIn(source);
        return !hasKernel && !hasCudaKernel && (macros.has(name) || types.has(name)) ? { key, source, host, view } : [];
      });
    });
    return uniqueBy(
      nearest(program.path, preludes, ({ host }) => host.path),
      ({ key }) => key,
    );
  }

  private hostsQuoting(name: string): readonly HostFile[] {
    const { sources, graph } = this.workspace;
    this.holders ??= sources.filter((source) => traitsOf(source).holdsDeviceText);
    const { holders } = this;
    return cached(this.hostsByName, name, () => {
      const quoting = holders.filter((source) => scanText(source).strings.some((text) => text.includes(name)));
      const readers = new Set(quoting.flatMap((source) => [...graph.reaching(source)]));
      return this.hosts.filter((host) => readers.has(host.source));
    });
  }
}
