import { distance } from "fastest-levenshtein";
import { bestBy } from "../model/collections";

/** The caller asked for something that is not there or makes no sense. The message is meant for the user. */
export class InputError extends Error {}

/** A sentence that suggests the nearest of the known names, or nothing if none is near. */
export function suggestion(given: string, known: Iterable<string>, show = (name: string): string => name): string {
  const gap = (name: string): number => distance(given.toLowerCase(), name.toLowerCase());
  const [nearest] = bestBy(known, (name) => -gap(name));
  const isNear = nearest !== undefined && gap(nearest) < Math.max(given.length, nearest.length) * 0.7;
  return isNear ? ` Did you mean '${show(nearest)}'?` : "";
}
