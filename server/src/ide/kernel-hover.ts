import { type Answer, columnsOf, isTail } from "../display/columns";
import { layoutTable } from "../display/layout-table";
import { bytesIn } from "../display/numbers";
import { printable, table } from "../display/table";
import { attempt, certain, ifCertain } from "../model/certainty";
import { groupBy } from "../model/collections";
import { endOf } from "../model/layout";
import type { Span } from "../model/source";
import { listOf } from "../model/text";
import type { InspectedKernel, Inspector, KernelParameter } from "../workspace/inspector";
import { languageFor } from "../workspace/languages/registry";
import type { HoverText } from "./hover-text";
import type { OpenFile } from "./open-file";

interface Found {
  readonly inspector: Inspector;
  readonly kernel: InspectedKernel;
}

/** What a kernel takes, where its name is at an offset in its definition. */
export function kernelHover(
  open: OpenFile,
  offset: number,
  text: HoverText,
): { span: Span; paragraphs: string[] } | undefined {
  const at = { file: open.file, offset, length: 0 };
  const found = open.inspectors(at).flatMap((inspector): Found[] => {
    const kernel = inspector.target.side === "device" ? inspector.kernelAt?.(at) : undefined;
    return kernel && kernel.parameters.length > 0 ? [{ inspector, kernel }] : [];
  });
  const [first] = found;
  if (!first) return undefined;
  const { span, name } = first.kernel;
  const title = `Parameters of ${text.name(name)}`;
  const isBlock = first.kernel.block !== undefined;
  const alike = found.filter(({ kernel }) => (kernel.block !== undefined) === isBlock);
  const assumed = text.assumed(alike.flatMap(({ kernel }) => kernel.assumed));
  return { span, paragraphs: [...(isBlock ? block : list)(title, alike, text), ...assumed] };
}

function block(title: string, found: readonly Found[], text: HoverText): string[] {
  const answers = found.flatMap(({ inspector: { target, measurer }, kernel: { block } }): Answer[] =>
    block ? [{ target, measurer, layout: attempt(() => measurer.layoutOf(certain(block))) }] : [],
  );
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
  const { label } = languageFor((found[0] as Found).inspector.target);
  const taken = ({ sort, type }: KernelParameter, { measurer }: Inspector): string => {
    if (sort === "buffer" || sort === "local memory") return sort;
    const extent = type && ifCertain(() => measurer.extentOf(type));
    return extent ? bytesIn(text.numbers, extent.sizeBits / 8) : "unresolved";
  };
  const tables = found.map(({ inspector, kernel }) => ({
    target: inspector.target.name,
    rows: kernel.parameters.map((each, index) =>
      [String(index), each.typeText, each.name, taken(each, inspector)].map(printable),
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
