import { groupBy, unique } from "../model/collections";
import { countOf, listOf } from "../model/text";
import { isDotnet } from "../targets/dotnet";
import { findTarget } from "../targets/registry";
import type { System, Target } from "../targets/target";

const SYSTEM_NAMES: Partial<Record<System, string>> = { linux: "Linux", macos: "macOS", windows: "Windows" };
const MOST_NAMED = 2;

/**
 * A few words for some targets, where there is no room for their list: "64-bit hosts", "Linux and macOS". The words fit
 * no other target `among` those that were looked at.
 */
export function groupLabel(names: readonly string[], among: readonly string[]): string {
  const targetsOf = (all: readonly string[]): Target[] => unique(all).flatMap((name) => findTarget(name) ?? []);
  const others = targetsOf(among.filter((name) => !names.includes(name)));
  const parts = Array.from(groupBy(targetsOf(names), ({ side }) => side)).flatMap(([side, own]) => {
    const rivals = others.filter((target) => target.side === side);
    const shared = side === "host" ? sharedTrait(own, rivals) : undefined;
    return shared ?? (own.length > MOST_NAMED ? countOf(own.length, side) : own.map(({ name }) => name));
  });
  return listOf(parts);
}

/** What several hosts have, and their rivals lack: a width, some systems, or both. */
function sharedTrait(hosts: readonly Target[], rivals: readonly Target[]): string[] | undefined {
  // A .NET target is no system's.
  if (hosts.length < 2 || hosts.some(isDotnet)) return undefined;
  const [width, ...otherWidths] = unique(hosts.map(({ pointerBits }) => pointerBits));
  const systems = unique(hosts.map(({ system }) => system));
  const names = systems.flatMap((system) => SYSTEM_NAMES[system] ?? []);
  const hasWidth = ({ pointerBits }: Target): boolean => pointerBits === width;
  const hasSystem = ({ system }: Target): boolean => systems.includes(system);
  const [isOneWidth, areNamed] = [otherWidths.length === 0, names.length === systems.length];

  if (isOneWidth && !rivals.some(hasWidth)) return [`${width}-bit hosts`];
  if (areNamed && !rivals.some(hasSystem)) return names;
  if (isOneWidth && areNamed && !rivals.some((rival) => hasWidth(rival) && hasSystem(rival)))
    return [`${width}-bit ${listOf(names)}`];
  return undefined;
}
