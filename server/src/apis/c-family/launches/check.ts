import { dataModelOf } from "../../../flow/data-model";
import type { Place } from "../../../index/types";
import type { ArgumentFault } from "../../../link/argument-fault";
import { ArgumentCheck, type CallFault } from "../../../link/arguments/check";
import type { Boundary, Sides } from "../../../link/boundary";
import type { CallModel } from "../../../link/calls/model";
import type { Span } from "../../../model/source";
import type { Target } from "../../../targets/target";
import type { Hosts } from "../../../workspace/buildable";
import { noteSkipped } from "../../../workspace/skipped";
import type { Workspace } from "../../../workspace/workspace";
import { cudaCalls } from "../../cuda/calls";
import { passesFor } from "../../cuda/passes";
import { openclCalls } from "../../opencl/calls";
import { CFamilyHosts } from "./c-family-hosts";
import { DeviceKernels } from "./device";
import { type Link, Links } from "./links";

/** Compares what C and C++ hosts pass to kernels with the kernels' parameters. */
export function checkLaunches(workspace: Workspace, sides: Sides, boundary: Boundary): ArgumentFault[] {
  const opencl = sides.devices.filter(({ system }) => system === "opencl");
  const hasKernels = (dialect: string): boolean =>
    boundary.builds.some(({ view }) => view.compileOptions.dialect === dialect);
  const check = new LaunchCheck(workspace, boundary);
  return [
    ...(opencl.length > 0 ? check.onEachHost(sides.hosts, openclCalls, () => opencl) : []),
    ...passesFor(sides)
      .filter(({ dialect }) => hasKernels(dialect))
      .flatMap(({ hosts, devicesBeside }) => check.onEachHost(hosts, cudaCalls, devicesBeside)),
  ];
}

class LaunchCheck {
  constructor(
    private readonly workspace: Workspace,
    private readonly boundary: Boundary,
  ) {}

  onEachHost(hosts: Hosts, model: CallModel, devicesBeside: (host: Target) => readonly Target[]): ArgumentFault[] {
    const links = Links.of(this.workspace, hosts, model);
    const targets = new Set(hosts.targets);
    const sound: Link[] = [];
    const all: ArgumentFault[] = [];
    for (const target of targets) {
      // What is right on one host is right on another with the same code and the same sizes of scalars.
      const isLike = (link: Link): boolean =>
        dataModelOf(link.target) === dataModelOf(target) && links.holdsOn(link, target);
      if (sound.some(isLike)) continue;
      const link = links.on(target);
      const faults = devicesBeside(target).flatMap((device) => this.faultsIn(links, link, device));
      if (faults.length === 0) sound.push(link);
      all.push(...faults);
      this.noteLimits(link);
      for (const other of links.targetsMet) targets.add(other);
    }
    return all;
  }

  private faultsIn(links: Links, link: Link, device: Target): ArgumentFault[] {
    const { target } = link;
    const find = (each: Link): CallFault[] => {
      const host = { linker: each.linker, pointerBytes: target.pointerBits / 8 };
      const code = new CFamilyHosts(this.workspace, this.boundary, each, device);
      return new ArgumentCheck(host, new DeviceKernels(this.workspace, this.boundary.pairs, code)).faults;
    };
    const keyOf = ({ place, subject }: CallFault): string => `${place.path}:${place.offset} ${subject}`;
    let faults = find(link);
    // A fault stands only if every flag that the build may give leaves it there.
    const counts = faults.length > 0 ? link.facts.unitsRead.map(({ view }) => view.otherBuilds.length) : [];
    for (let index = 0; counts.some((count) => index < count) && faults.length > 0; index++) {
      const there = new Set(find(links.link(target, (view) => view.otherBuilds[index]?.view ?? view)).map(keyOf));
      faults = faults.filter((fault) => there.has(keyOf(fault)));
    }
    return argumentFaultsOf(faults, target, device, this.workspace);
  }

  private noteLimits({ linker, facts }: Link): void {
    for (const [fn, cause] of linker.cutShort) {
      const [view, span] = [facts.unitAt(fn.unit)?.view, spanOf(fn.place, this.workspace)];
      if (view && span)
        noteSkipped(view, { span, reason: `the launches in '${fn.name}' were checked only in part: ${cause}` });
    }
  }
}

export function argumentFaultsOf(
  faults: readonly CallFault[],
  host: Target,
  device: Target,
  workspace: Workspace,
): ArgumentFault[] {
  return faults.flatMap(({ place, kernelPlace, given, wanted, ...rest }) => {
    const span = spanOf(place, workspace);
    if (!span) return [];
    const theirs = { target: device, span: spanOf(kernelPlace, workspace) ?? span, is: wanted };
    return { ...rest, host: { target: host, span, is: given }, device: theirs };
  });
}

function spanOf({ path, offset, length }: Place, workspace: Workspace): Span | undefined {
  const file = workspace.files.source(path)?.file;
  return file && { file, offset, length };
}
