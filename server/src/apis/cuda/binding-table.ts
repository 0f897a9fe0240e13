import type { Survey } from "../../link/boundary";
import { ifCertain, Unresolved } from "../../model/certainty";
import { uniqueBy } from "../../model/collections";
import { spanKey } from "../../model/source";
import { insideBrackets, splitAtCommas } from "../../model/token";
import { type NamedRecord, namedRecordIn, recordIn, withoutAliases } from "../../model/types";
import { buildableViews } from "../../workspace/buildable";
import { mayMatter } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import { passagesIn } from "../c-family/host/passages";
import { SBT_DATA } from "./interface";

const PACKS_HEADER = "optixSbtRecordPackHeader";
/** `OPTIX_SBT_RECORD_HEADER_SIZE`. A program's data starts right after the header. */
const HEADER_BYTES = 32;

/** Checks that each record of an OptiX binding table has the programs' data where they look for it. */
export function checkBindingTables({ workspace, sides, builds, argumentFaults }: Survey): void {
  const read = builds.flatMap(({ view, crossings }) =>
    crossings.filter(({ route }) => route?.startsWith(`${SBT_DATA} as`)).map(({ named }) => ({ named, device: view })),
  );
  if (read.length === 0) return;
  const data = uniqueBy(read, ({ named }) => spanKey(named.record.span));
  const packers = workspace.sources.filter(
    (source) => !workspace.isHeader(source) && mayMatter(() => source.text.includes(PACKS_HEADER)),
  );
  for (const view of packers.flatMap((source) => buildableViews(workspace, source, sides.hosts))) {
    for (const record of recordsPackedIn(view)) {
      const members = view.layoutOf(record) instanceof Unresolved ? [] : view.engine.membersOf(record.record);
      const held = members.flatMap((member) => {
        const place = recordIn(member.field.type)?.span;
        const reader = place && data.find(({ named }) => spanKey(named.record.span) === spanKey(place));
        return reader ? { member, ...reader } : [];
      });
      const [first] = held;
      // A program may read the rest of the record as a type of its own, which then has more than the one member.
      const isReadWhole = data.some(({ named }) => named.record.memberNames().includes(members[1]?.name ?? ""));
      if (!first || isReadWhole || [0, HEADER_BYTES * 8].includes(first.member.offsetBits)) continue;
      argumentFaults.push({
        severity: "error",
        callee: "the shader binding table",
        subject: `member '${first.member.name}' of '${record.name}'`,
        host: { target: view.target, span: first.member.field.span, is: `at offset ${first.member.offsetBits / 8}` },
        device: { target: first.device.target, span: first.named.record.span, is: `at offset ${HEADER_BYTES}` },
        consequence: `${SBT_DATA}() gives the address just after the record's header.`,
        program: first.device.compileOptions.main.file.path,
      });
    }
  }
}

/** The records whose address a file gives to `optixSbtRecordPackHeader`. */
function recordsPackedIn(view: View): NamedRecord[] {
  const passages = passagesIn(view, view.compileOptions.main, (text) => mayMatter(() => text.includes(PACKS_HEADER)));
  const records = passages.flatMap(({ tokens, scopeAt }) =>
    tokens.flatMap(({ text }, at) => {
      const address = text === PACKS_HEADER ? splitAtCommas(insideBrackets(tokens, at + 1))[1] : undefined;
      const type = address && ifCertain(() => withoutAliases(view.semantics.evaluate(address, scopeAt(at)).type));
      return (type?.kind === "pointer" && namedRecordIn(type.pointee(), [])) || [];
    }),
  );
  return uniqueBy(records, ({ record }) => record);
}
