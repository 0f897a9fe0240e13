import { cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import type { Define } from "../../preprocessor/preprocessor";
import { viewWith } from "../../workspace/doubt";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import type { DeviceBuild } from "../c-family/device/device-build";
import { guardsAt } from "../c-family/device/guards";
import type { KernelNames } from "./kernel-names";

/** How many other readings of one program are tried. */
const MOST_TRIES = 8;

interface GuardedKernel {
  readonly name: string;
  /** The words and numbers of the conditionals around it. */
  readonly guards: readonly string[];
}

/** Finds the options with which a host switches on the kernels that its usual build of a program leaves out. */
export class Switches {
  private readonly guarded = new Map<Source, readonly GuardedKernel[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly kernelNames: KernelNames,
  ) {}

  /** Each list of definitions gives a build with kernels that neither the usual one has, nor those before it. */
  of({ view, options }: DeviceBuild): Define[][] {
    const { workspace } = this;
    if (options.unsure.size === 0) return [];
    const seen = new Set(kernelsIn(view));
    const sources = [...workspace.graph.reachedFrom(view.compileOptions.main)];
    const hidden = sources.flatMap((source) => this.guardedIn(source)).filter(({ name }) => !seen.has(name));
    const tried = new Set<string>();
    const found: Define[][] = [];
    for (const { name, guards } of hidden) {
      const macros = guards.filter((word) => options.unsure.has(word) && !workspace.settles(word, view));
      const choices = macros.map((macro) => {
        const given = options.defines.find((each) => each.name === macro);
        const passed = options.unsure.get(macro) ?? [];
        const values = passed.length > 0 ? passed : ["1", ...guards.filter((word) => /^\d+$/.test(word))];
        const others = unique([...values, undefined]).filter((value) => value !== given?.value);
        return others.map((value): Define => ({ name: macro, value, assumed: true }));
      });
      const together = choices.flatMap((each) => each.slice(0, 1));
      for (const defines of [...choices.flat().map((define) => [define]), together]) {
        const key = JSON.stringify(defines);
        if (seen.has(name) || defines.length === 0 || tried.has(key) || tried.size === MOST_TRIES) continue;
        tried.add(key);
        const added = kernelsIn(viewWith(defines, view, workspace)).filter((each) => !seen.has(each));
        for (const each of added) seen.add(each);
        if (added.length > 0) found.push(defines);
      }
    }
    return found;
  }

  /** A conditional around an `#include` guards all of that file. */
  private guardedIn(source: Source): readonly GuardedKernel[] {
    return cached(this.guarded, source, () => {
      const { graph } = this.workspace;
      const heads = this.kernelNames.headsIn(source);
      const includers = heads.length > 0 ? graph.includersOf(source) : [];
      const outer = includers.flatMap((includer) => {
        const includes = outlineOf(includer).directives.filter((each) => graph.includedAt(each) === source);
        return includes.flatMap(({ start }) => guardsAt(start, includer));
      });
      const kernels = heads.map(({ name, offset }) => ({
        name,
        guards: unique([...guardsAt(offset, source), ...outer]),
      }));
      return kernels.filter(({ guards }) => guards.length > 0);
    });
  }
}

function kernelsIn(view: View | undefined): string[] {
  return view?.unit.functions("kernel").map(({ name }) => name.text) ?? [];
}
