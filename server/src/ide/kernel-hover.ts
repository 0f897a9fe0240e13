import { hasParameterOffsets, parameterBlockOf } from "../boundary/launches/parameter-block";
import { signatureIn, type Wanted } from "../boundary/launches/signatures";
import { type Answer, columnsOf, isTail } from "../display/columns";
import { layoutTable } from "../display/layout-table";
import { bytesIn } from "../display/numbers";
import { printable, table } from "../display/table";
import { attempt, certain, ifCertain } from "../model/certainty";
import { groupBy } from "../model/collections";
import { endOf } from "../model/layout";
import type { Span } from "../model/source";
import { listOf } from "../model/text";
import type { FunctionDefinition } from "../model/unit";
import { covers, entriesAt } from "../workspace/entry-places";
import { languageFor } from "../workspace/languages/registry";
import type { View } from "../workspace/view";
import { ViewInspector } from "../workspace/view-inspector";
import type { HoverText } from "./hover-text";
import type { OpenFile } from "./open-file";

interface Found {
  readonly view: View;
  readonly kernel: FunctionDefinition;
}

/** What a kernel takes, where its name is at an offset in its definition. */
export function kernelHover(
  open: OpenFile,
  offset: number,
  text: HoverText,
): { span: Span; paragraphs: string[] } | undefined {
  const at = { file: open.file, offset, length: 0 };
  const found = open.inspectors(at).flatMap((inspector): Found[] => {
    if (!(inspector instanceof ViewInspector) || inspector.target.side !== "device") return [];
    const { view } = inspector;
    return entriesAt(view, at)
      .flatMap((entry) => view.unit.functionOf(entry) ?? [])
      .filter(({ isKernel, name, parameters }) => isKernel && covers(name.span, at) && parameters.length > 0)
      .map((kernel) => ({ view, kernel }));
  });
  const [first] = found;
  if (!first) return undefined;
  const { span, text: name } = first.kernel.name;
  const title = `Parameters of ${text.name(name)}`;
  const alike = found.filter(({ view }) => hasParameterOffsets(view) === hasParameterOffsets(first.view));
  const assumed = text.assumed(alike.flatMap(({ view, kernel }) => signatureIn(kernel, view).assumed));
  return { span, paragraphs: [...(hasParameterOffsets(first.view) ? block : list)(title, alike, text), ...assumed] };
}

function block(title: string, found: readonly Found[], text: HoverText): string[] {
  const answers = found.map(({ view, kernel }): Answer => {
    const layout = attempt(() => view.engine.layoutOf(certain(parameterBlockOf(view, kernel))));
    return { target: view.target, measurer: view.engine, layout };
  });
  const { columns, failures } = columnsOf(answers);
  const withoutTails = columns.map((each) => ({ ...each, holes: each.holes.filter((hole) => !isTail(hole, each)) }));
  const sizes = columns.map(({ targets, members }) => ({
    targets,
    values: { size: Math.max(0, ...members.map(endOf)) / 8 },
  }));
  const rows = columns.length > 0 ? [layoutTable(withoutTails, { numbers: text.numbers, omitsTotals: true })] : [];
  return [
    ...text.figures(title, sizes),
    ...rows.map((lines) => text.markup.block(lines)),
    ...text.unresolved(failures),
  ];
}

function list(title: string, found: readonly Found[], text: HoverText): string[] {
  const { markup } = text;
  const { label } = languageFor((found[0] as Found).view.target);
  const taken = ({ sort, type }: Wanted, { engine }: View): string => {
    if (sort === "buffer" || sort === "local memory") return sort;
    const extent = type && ifCertain(() => engine.extentOf(type));
    return extent ? bytesIn(text.numbers, extent.sizeBits / 8) : "unresolved";
  };
  const tables = found.map(({ view, kernel }) => ({
    target: view.target.name,
    rows: signatureIn(kernel, view).parameters.map((each, index) =>
      [String(index), each.typeText, each.name, taken(each, view)].map(printable),
    ),
  }));
  return [
    title,
    ...[...groupBy(tables, ({ rows }) => JSON.stringify(rows)).values()].flatMap((same) => [
      markup.italic(markup.prose(`on ${listOf(same.map(({ target }) => target))}`)),
      markup.block(table(same[0].rows, (column) => column === 0)),
    ]),
    markup.prose(`${label} sets each argument by itself, so they have no offsets.`),
  ];
}
