import type { Crossing } from "../../link/ports";
import { nearName } from "../../link/twins/likeness";
import { cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { dirname, nearest } from "../../workspace/paths";
import { definedNamesIn, wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { type HostFile, usesOpencl } from "../c-family/host/host-file";
import { namesOf } from "../c-family/side";
import type { OpenclProgram } from "./programs";
import type { TieFinder } from "./ties";

export interface DistantHost {
  readonly host: HostFile;
  /** Completes "the host ...". */
  readonly how: string;
  /** Something besides the type's name says that this file serves the kernel. */
  readonly isPlausible: boolean;
}

/** For a type that no tied host has: the file that shares its header, or holds the only such type in the project. */
export class DistantHosts {
  private readonly hostsBySource: Map<Source, HostFile>;
  private definers: Map<string, Source[]> | undefined;

  constructor(
    hosts: readonly HostFile[],
    private readonly ties: TieFinder,
    private readonly workspace: Workspace,
  ) {
    this.hostsBySource = new Map(hosts.map((host) => [host.source, host]));
  }

  find({ named }: Crossing, program: OpenclProgram, device: View): DistantHost | undefined {
    const names = namesOf(named, device);
    const header = device.unit.sources.find(({ file }) => file === named.record.span.file);
    const sharing = header && program.embeddedKey === undefined ? this.usersOf(header, names, program) : undefined;
    if (sharing) return { host: sharing, how: "includes its header", isPlausible: true };

    const definers = unique(names.flatMap((name) => this.definersOf(nearName(name)))).filter(
      (source) => source !== header && !this.leavesOut(source, names, program),
    );
    const [definer, ...rivals] = nearest(program.path, definers, ({ file }) => file.path);
    const isBeside = definer !== undefined && dirname(definer.file.path) === dirname(program.path);
    if (!definer || rivals.length > 0 || (definers.length > 1 && !isBeside)) return undefined;
    const host = this.usersOf(definer, names, program);
    // A host with kernels of its own, in another folder, is a sibling program.
    if (!host || (this.ties.hasNamedPartner(host) && !isBeside)) return undefined;
    const isPlausible = [definer, host.source].some(usesOpencl) || (isBeside && program.ties.size === 0);
    return {
      host,
      how: `has the only such type ${definers.length > 1 ? "beside the kernel" : "in the project"}`,
      isPlausible,
    };
  }

  /** Whether a tied host's own definition is in a branch that is not compiled, such as `#if 0`. */
  private leavesOut(definer: Source, names: readonly string[], program: OpenclProgram): boolean {
    const host = this.hostsBySource.get(definer);
    const view = host && program.ties.has(host) ? host.views[0] : undefined;
    const written = names.filter((name) => definedNamesIn(definer).types.has(name));
    return view !== undefined && written.length > 0 && written.every((name) => view.recordsNamed(name).length === 0);
  }

  /** The nearest untied host file that reads a source, best one that names the type. */
  private usersOf(source: Source, names: readonly string[], program: OpenclProgram): HostFile | undefined {
    const readers = [...this.workspace.graph.reaching(source)].flatMap(
      (reader) => this.hostsBySource.get(reader) ?? [],
    );
    const untied = readers.filter((host) => !program.ties.has(host));
    const naming = untied.filter((host) => names.some((name) => wordsIn(host.source).has(name)));
    return nearest(program.path, naming.length > 0 ? naming : untied, (host) => host.path)[0];
  }

  private definersOf(near: string): readonly Source[] {
    if (!this.definers) {
      this.definers = new Map();
      const { sources } = this.workspace;
      for (const source of sources.filter(
        (each) => this.workspace.hasRole(each, "host") && !this.workspace.dialectOf(each),
      )) {
        const names = Array.from(definedNamesIn(source).types, nearName);
        for (const name of new Set(names)) cached(this.definers, name, () => []).push(source);
      }
    }
    return this.definers.get(near) ?? [];
  }
}
