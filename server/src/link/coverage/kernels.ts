import type { Place } from "../../index/types";
import { bestBy, cached, unique, uniqueBy } from "../../model/collections";
import { spanKey } from "../../model/source";
import { shortListOf } from "../../model/text";
import { basename } from "../../workspace/paths";
import { scanText } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import type { KernelName } from "../side";
import { type Entry, entryOf, keyOf, locationOf, type Omission } from "./entry";
import type { Ledger, ParameterState, Signature } from "./ledger";
import { EXCUSED, LOST_ALTERNATIVE, NOT_FOLLOWED, NOT_NAMED, NOT_SET, NOT_TIED, UNKNOWN_ARGUMENT } from "./omissions";

/** The first that applies to some parameter is the cause. */
const CAUSES: readonly [ParameterState, Omission][] = [
  ["excused", EXCUSED],
  ["not set", NOT_SET],
  ["unknown", UNKNOWN_ARGUMENT],
];

/** One entry for each kernel, by what the ledger says of its launches. */
export function kernelEntries(kernels: readonly KernelName[], ledger: Ledger, workspace: Workspace): Entry[] {
  const mentions = new Mentions(kernels, workspace);
  return uniqueBy(kernels, ({ name, span }) => spanKey(span) + name).map((kernel) => {
    const key = keyOf({ name: kernel.name, place: locationOf(kernel.span) });
    const signatures = ledger.signaturesOf(key);
    const differs = signatures.some((signature) => signature.differs);
    const [fullest] = bestBy(signatures, ({ states }) => -states.filter((state) => state !== "compared").length);
    if (fullest) return entryOf("kernel", kernel, { differs, omission: omissionIn(fullest, differs) });
    if (kernel.parameterCount === 0 || ledger.checkedByCompiler.has(key)) return entryOf("kernel", kernel, {});
    return entryOf("kernel", kernel, { omission: whyNotLaunched(kernel.name, key, ledger, mentions) });
  });
}

function omissionIn({ port, states }: Signature, differs: boolean): Omission | undefined {
  const isPartial = states.includes("compared");
  for (const [state, omission] of CAUSES) {
    // One wrong parameter puts those after it out of step, and the finding has said so.
    if (differs && state !== "unknown") continue;
    const left = port.parameters.flatMap(({ name }, index) => (states[index] === state ? `${index} ('${name}')` : []));
    if (left.length > 0) return { ...omission, detail: argumentsNamed(left), isPartial };
  }
  const rest = `those from ${states.length} on`;
  return port.isVariadic ? { ...UNKNOWN_ARGUMENT, detail: rest, isPartial } : undefined;
}

function argumentsNamed(list: readonly string[]): string {
  return `${list.length > 1 ? "arguments" : "argument"} ${shortListOf(list, 4)}`;
}

function whyNotLaunched(name: string, key: string, ledger: Ledger, mentions: Mentions): Omission {
  const lost = ledger.lostAlternatives.get(key);
  if (lost)
    return {
      ...LOST_ALTERNATIVE,
      detail: shortListOf(
        unique(lost).map((each) => `'${each}'`),
        3,
      ),
    };
  const setting = ledger.namesGivenArguments.get(name);
  if (setting) return { ...NOT_TIED, detail: `see ${mentions.describe(setting)}` };
  const naming = mentions.of(name);
  return naming ? { ...NOT_FOLLOWED, detail: `see ${mentions.describe(naming)}` } : NOT_NAMED;
}

/** Where the hosts' strings name kernels. That only chooses the wording for a kernel that is unchecked anyway. */
class Mentions {
  private places: Map<string, Place> | undefined;

  constructor(
    private readonly kernels: readonly KernelName[],
    private readonly workspace: Workspace,
  ) {}

  of(name: string): Place | undefined {
    this.places ??= this.find();
    return this.places.get(name);
  }

  describe({ path, offset }: Place): string {
    const line = this.workspace.files.source(path)?.file.positionAt(offset).line ?? 1;
    return `${basename(path)}:${line}`;
  }

  private find(): Map<string, Place> {
    const { workspace } = this;
    const names = new Set(this.kernels.map(({ name }) => name));
    const places = new Map<string, Place>();
    for (const source of workspace.allSources.filter((each) => workspace.hasRole(each, "host"))) {
      const quoted = [...source.text.matchAll(/"(\w+)"/g)].filter(([, word = ""]) => names.has(word));
      // A comment may quote a name too.
      const strings = new Set(quoted.length > 0 ? scanText(source).strings : []);
      for (const { 1: word = "", index } of quoted)
        if (strings.has(word)) cached(places, word, () => locationOf(source.spanAt(index, word.length + 2)));
    }
    return places;
  }
}
