import { dataModelOf } from "../../flow/data-model";
import type { Routine } from "../../flow/routines";
import { cached, groupBy, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { buildableViews, type Hosts } from "../../workspace/buildable";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { API_WORDS } from "./api";
import type { Api, Trace } from "./passing";
import { anyWordOf, isOwnSource, traceOf, usersIn } from "./trace";

export interface TracedHost {
  readonly view: View;
  /** An earlier view of the file, with the same code and the same sizes of scalars. */
  readonly like: View | undefined;
  traceOf(view: View): Trace;
}

const mentionsApi = new WeakMap<Source, Map<Api, boolean>>();

function callsApi(source: Source, api: Api): boolean {
  return cached(
    cached(mentionsApi, source, () => new Map()),
    api,
    () => {
      const call =
        api === "opencl"
          ? /\b(clCreateKernel|clSetKernelArg\w*|setArg|KernelFunctor|make_kernel)\s*[(<]|\bcl::Kernel\b/
          : anyWordOf(API_WORDS.cuda);
      return isOwnSource(source) && call.test(source.text) && call.test(scanText(source).code);
    },
  );
}

/** Every file that sets a kernel's arguments, by itself or through a wrapper, on each of its targets. */
export function tracedHosts(workspace: Workspace, hosts: Hosts, api: Api): TracedHost[] {
  const isCompiled = (source: Source): boolean => workspace.hasRole(source, "host");
  const views = new Map<Source, readonly View[]>();
  const viewsOf = (source: Source): readonly View[] =>
    cached(views, source, () => buildableViews(workspace, source, hosts));
  const readerOf = (source: Source): Source[] => workspace.readersOf(source).filter(isCompiled).slice(0, 1);

  const direct = workspace.sources.filter((source) => callsApi(source, api));
  const exported = unique(direct.flatMap(readerOf))
    .flatMap(viewsOf)
    .flatMap((view) => [...usersIn(view, api).wrappers].filter(isExported));
  for (const source of direct) {
    const [view] = readerOf(source).flatMap(viewsOf);
    if (!view) continue;
    const { wrappers, macros } = usersIn(view, api);
    const own = [...wrappers].filter(({ definition }) => definition.name.span.file === source.file);
    const isHeader = workspace.isHeader(source);
    const names = isHeader
      ? [...macros, ...own.map(({ name }) => name)]
      : own.filter(isExported).map(({ name }) => name);
    const pattern = anyWordOf(names);
    const reach = names.length === 0 ? [] : isHeader ? workspace.graph.reaching(source) : workspace.sources;
    for (const user of reach) if (pattern.test(user.text) && isOwnSource(user)) readerOf(user).forEach(viewsOf);
  }

  const byName = groupBy(exported, ({ name, view }) => `${name} ${view.target.name}`);
  const unrivalled = [...byName.values()].flatMap((group) => (group.length === 1 ? group : []));
  const foreignTo = (view: View): Routine[] =>
    unrivalled.filter(
      (each) => each.view.target === view.target && each.view !== view && view.recipe.main.text.includes(each.name),
    );
  const codeOf = (view: View): string => {
    const { routines } = usersIn(
      view,
      api,
      foreignTo(view).map(({ name }) => name),
    );
    return dataModelOf(view.target) + routines.map(({ text }) => text).join();
  };
  const trace = (view: View): Trace => traceOf(view, api, foreignTo(view));
  return [...views.values()].flatMap((own) => {
    const codes = own.map(codeOf);
    return own.map((view, index) => {
      const first = own[codes.indexOf(codes[index] as string)];
      return { view, like: first === view ? undefined : first, traceOf: trace };
    });
  });
}

function isExported({ isMethod, head, definition, view }: Routine): boolean {
  return (
    !isMethod && definition.name.span.file === view.recipe.main.file && !head.some(({ text }) => text === "static")
  );
}
