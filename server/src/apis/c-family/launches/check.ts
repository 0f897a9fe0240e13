import type { Place } from "../../../index/types";
import type { ArgumentFault } from "../../../link/argument-fault";
import { ArgumentCheck, type CallFault } from "../../../link/arguments/check";
import type { Boundary } from "../../../link/boundary";
import type { CallModel } from "../../../link/calls/model";
import type { Ledger } from "../../../link/coverage/ledger";
import type { Span } from "../../../model/source";
import type { Target } from "../../../targets/target";
import type { Hosts } from "../../../workspace/buildable";
import { viewWith } from "../../../workspace/doubt";
import { noteSkipped } from "../../../workspace/skipped";
import type { Workspace } from "../../../workspace/workspace";
import { CFamilyHosts } from "./c-family-hosts";
import { DeviceKernels } from "./device";
import { type Link, Links } from "./links";
import { switchesHidingCalls } from "./switches";

/** The faults of a link that no doubtful flag takes away. */
interface Confirmed {
  readonly links: Links;
  readonly link: Link;
  readonly device: Target;
  readonly keys: ReadonlySet<string>;
}

/** Compares what C and C++ hosts pass to kernels with the kernels' parameters. */
export class LaunchCheck {
  private readonly confirmed: Confirmed[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly boundary: Boundary,
    private readonly ledger: Ledger,
  ) {}

  onEachHost(hosts: Hosts, model: CallModel, devicesBeside: (host: Target) => readonly Target[]): ArgumentFault[] {
    const links = Links.of(this.workspace, hosts, model);
    const targets = new Set(hosts.targets);
    const sound: Link[] = [];
    const all: ArgumentFault[] = [];
    for (const target of targets) {
      // What is right on one host is right on another with the same code and the same sizes of scalars.
      if (sound.some((link) => links.holdsOn(link, target))) continue;
      const link = links.on(target);
      const faults = devicesBeside(target).flatMap((device) => this.faultsIn(links, link, device));
      if (faults.length === 0) sound.push(link);
      all.push(...faults);
      this.noteLimits(link);
      for (const other of links.targetsMet) targets.add(other);
    }
    const [first] = targets;
    return first ? [...all, ...this.behindSwitches(links, links.on(first), devicesBeside(first))] : all;
  }

  /** The faults in calls that only a build with some of the project's switches on has. Which go together is not known. */
  private behindSwitches(links: Links, usual: Link, devices: readonly Target[]): ArgumentFault[] {
    const { workspace } = this;
    const defines = switchesHidingCalls(usual, workspace).map((name) => ({ name, value: "1", isKept: true }));
    if (defines.length === 0) return [];
    const link = links.link(usual.target, (view) => viewWith(defines, view, workspace) ?? view);
    const calls = [...usual.linker.bindings, ...usual.linker.launches];
    const seen = new Set(calls.flatMap(({ places }) => places).map(({ path, offset }) => `${path}:${offset}`));
    return devices.flatMap((device) => {
      const check = this.checkOf(link, device, true);
      const faults = check.faults.filter(({ place }) => !seen.has(`${place.path}:${place.offset}`));
      this.ledger.noteLaunches(check, faults);
      return argumentFaultsOf(faults, link.target, device, workspace);
    });
  }

  private faultsIn(links: Links, link: Link, device: Target): ArgumentFault[] {
    const check = this.checkOf(link, device);
    const faults = this.standing(check.faults, links, link, device);
    this.ledger.noteLaunches(check, faults);
    return argumentFaultsOf(faults, link.target, device, this.workspace);
  }

  /** With `isPresumed`, the options that the programs were read with may not be those of this link. */
  private checkOf(link: Link, device: Target, isPresumed = false): ArgumentCheck {
    const host = { linker: link.linker, pointerBytes: link.target.pointerBits / 8 };
    const code = new CFamilyHosts(this.workspace, this.boundary, link, device, isPresumed);
    return new ArgumentCheck(host, new DeviceKernels(this.workspace, this.boundary.pairs, code));
  }

  private standing(found: CallFault[], links: Links, link: Link, device: Target): CallFault[] {
    const { target } = link;
    const find = (each: Link): CallFault[] => this.checkOf(each, device).faults;
    let faults = found;
    if (faults.length === 0 || this.areConfirmed(faults, links, link, device)) return faults;
    // A fault stands only if every flag that the build may give leaves it there.
    const counts = link.facts.unitsRead.map(({ view }) => view.otherBuilds.length);
    for (let index = 0; counts.some((count) => index < count) && faults.length > 0; index++) {
      const there = new Set(find(links.link(target, (view) => view.otherBuilds[index]?.view ?? view)).map(keyOf));
      faults = faults.filter((fault) => there.has(keyOf(fault)));
    }
    this.confirmed.push({ links, link, device, keys: new Set(faults.map(keyOf)) });
    return faults;
  }

  /** Whether the same flags have been tried on the same faults, for a host with the same code and sizes. */
  private areConfirmed(faults: readonly CallFault[], links: Links, link: Link, device: Target): boolean {
    return this.confirmed.some((earlier) => {
      if (earlier.links !== links || earlier.device !== device) return false;
      if (!faults.every((fault) => earlier.keys.has(keyOf(fault)))) return false;
      const tried = new Set(doubtfulFlagsOf(earlier.link));
      return doubtfulFlagsOf(link).every((flags) => tried.has(flags)) && links.holdsOn(earlier.link, link.target);
    });
  }

  private noteLimits({ linker, facts }: Link): void {
    for (const [fn, cause] of linker.cutShort) {
      const [view, span] = [facts.unitAt(fn.unit)?.view, spanOf(fn.place, this.workspace)];
      if (view && span)
        noteSkipped(view, { span, reason: `the launches in '${fn.name}' were checked only in part: ${cause}` });
    }
  }
}

function keyOf({ place, subject }: CallFault): string {
  return `${place.path}:${place.offset} ${subject}`;
}

/** Each with the path of the unit that it would change. */
function doubtfulFlagsOf({ facts }: Link): string[] {
  return facts.unitsRead.flatMap(({ path, view }) => view.otherBuilds.map(({ flags }) => `${path} ${flags}`));
}

export function argumentFaultsOf(
  faults: readonly CallFault[],
  host: Target,
  device: Target,
  workspace: Workspace,
): ArgumentFault[] {
  return faults.flatMap(({ place, kernelPlace, otherKernels, kernelNames: _, calls, given, wanted, ...rest }) => {
    const span = spanOf(place, workspace);
    if (!span) return [];
    const theirs = { target: device, span: spanOf(kernelPlace, workspace) ?? span, is: wanted };
    const otherCallees = otherKernels.map((each) => ({
      callee: `kernel '${each.name}'`,
      span: spanOf(each.place, workspace) ?? span,
    }));
    return {
      ...rest,
      otherCallees,
      calls: calls?.flatMap((each) => spanOf(each, workspace) ?? []),
      host: { target: host, span, is: given },
      device: theirs,
    };
  });
}

function spanOf({ path, offset, length }: Place, workspace: Workspace): Span | undefined {
  const file = workspace.files.source(path)?.file;
  return file && { file, offset, length };
}
