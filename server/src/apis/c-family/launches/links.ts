import { CFamilyFacts } from "../../../extract/c-family/facts";
import { dataModelOf } from "../../../flow/data-model";
import { Linker } from "../../../link/calls/linker";
import type { CallModel } from "../../../link/calls/model";
import { cached } from "../../../model/collections";
import type { Source } from "../../../model/source";
import type { Target } from "../../../targets/target";
import { buildableViews, type Hosts } from "../../../workspace/buildable";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { callsIn } from "../../declared-calls";

/** The calls of a workspace's C and C++ hosts to one API, on one target. */
export interface Link {
  readonly target: Target;
  readonly facts: CFamilyFacts;
  readonly linker: Linker;
}

const byWorkspace = new WeakMap<Workspace, Map<CallModel, Map<string, Links>>>();

/** The links of some hosts. Pairing and the check of arguments both ask for them, and each is made once. */
export class Links {
  private readonly links = new Map<Target, Link>();
  private readonly views = new Map<Source, readonly View[]>();

  static of(workspace: Workspace, hosts: Hosts, model: CallModel): Links {
    const byHosts = cached(
      cached(byWorkspace, workspace, () => new Map()),
      model,
      () => new Map(),
    );
    const key = `${hosts.dialect} ${hosts.areDefaults} ${hosts.targets.map(({ name }) => name)}`;
    return cached(byHosts, key, () => new Links(workspace, hosts, callsIn(workspace, model, hosts.dialect)));
  }

  private constructor(
    private readonly workspace: Workspace,
    private readonly hosts: Hosts,
    private readonly model: CallModel,
  ) {}

  on(target: Target): Link {
    return cached(this.links, target, () => this.link(target, (view) => view));
  }

  /** A link of other views of the same files. */
  link(target: Target, inPlaceOf: (view: View) => View): Link {
    const facts = new CFamilyFacts(this.workspace, (source) => {
      const view = this.viewsOf(source).find((each) => each.target === target);
      return view && inPlaceOf(view);
    });
    return { target, facts, linker: new Linker(facts, this.model) };
  }

  /** The targets of the files that have been asked about, for which a program may be built though no default is. */
  get targetsMet(): Target[] {
    return [...this.views.values()].flat().map(({ target }) => target);
  }

  /** Whether a link would be the same on another target: it has the same data model, files and text of functions. */
  holdsOn({ target: own, facts, linker }: Link, other: Target): boolean {
    if (dataModelOf(own) !== dataModelOf(other)) return false;
    const viewOn = (views: readonly View[], target: Target): View | undefined =>
      views.find((each) => each.target === target);
    if ([...this.views.values()].some((views) => viewOn(views, other) && !viewOn(views, own))) return false;
    return linker.functionsRun.every((fn) => {
      const unit = facts.unitAt(fn.unit);
      const there = unit && viewOn(this.viewsOf(unit.view.compileOptions.main), other);
      return !unit || !there || unit.hasSameText(fn, there);
    });
  }

  private viewsOf(source: Source): readonly View[] {
    return cached(this.views, source, () => buildableViews(this.workspace, source, this.hosts));
  }
}
