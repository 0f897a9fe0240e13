import { routinesIn } from "../../flow/routines";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { buildableViews, type Hosts } from "../../workspace/buildable";
import { wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import type { Api, Store, Trace } from "./passing";
import { assignsAnyOf, isOwnSource, runUsers } from "./trace";

interface Traced {
  readonly view: View;
  readonly trace: Trace;
}

/** A function that calls no API may still put another kernel in a member or a global that a header declares. */
export function storesElsewhere(traced: readonly Traced[], workspace: Workspace, hosts: Hosts, api: Api): Store[] {
  const ran = new Set(traced.flatMap(({ trace }) => [...trace.ran]));
  return [...handlesSeenBy(traced, workspace)].flatMap(([source, names]) => {
    if (!assignsAnyOf(names, source.text)) return [];
    const reader = workspace.readersOf(source).find((each) => workspace.hasRole(each, "host"));
    const [view] = reader ? buildableViews(workspace, reader, hosts) : [];
    const others = view
      ? routinesIn(source, view).filter(({ key, text }) => !ran.has(key) && assignsAnyOf(names, text))
      : [];
    return view && others.length > 0 ? runUsers(view, api, [], others).stores : [];
  });
}

/** For each source, the holders of kernels that it can name. */
function handlesSeenBy(traced: readonly Traced[], workspace: Workspace): Map<Source, Set<string>> {
  const declared = new Map<Source, Set<string>>();
  for (const { view, trace } of traced) {
    for (const source of trace.handleNames.size > 0 ? view.unit.sources.filter(isOwnSource) : []) {
      for (const name of trace.handleNames)
        if (wordsIn(source).has(name)) cached(declared, source, () => new Set()).add(name);
    }
  }
  const seen = new Map<Source, Set<string>>();
  for (const [header, names] of declared) {
    for (const source of workspace.graph.reaching(header))
      for (const name of names) cached(seen, source, () => new Set()).add(name);
  }
  return seen;
}
