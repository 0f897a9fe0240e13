import type { Boundary, Survey } from "../../../link/boundary";
import { entryOf, type Omission } from "../../../link/coverage/entry";
import { NOT_BUILT } from "../../../link/coverage/omissions";
import { type Unseen, unseenIn } from "../../../link/coverage/unseen";
import { unique } from "../../../model/collections";
import type { Span } from "../../../model/source";
import { scanText } from "../../../workspace/text-scan";

const NOT_READ: Omission = {
  cause: "in text that no checked build takes, or that could not be read as a program",
  nextStep: "If a macro switches it on, define that with -D. If it is in a string, move it to a file of its own.",
  isOutsideBuild: true,
};

const NO_PROGRAM: Omission = {
  cause: "in a file that is not read as device code",
  nextStep: `Give the file's language under "languages" in structlens.json.`,
};

const NO_DEVICE: Omission = {
  cause: "for none of the devices that are checked",
  nextStep: "Add a device for its language with --device.",
};

/** Strings may be cut, and have escapes, between any two words. */
const GAP = String.raw`(?:[\s"]|\\[nt]){1,200}`;
const BRACKETS = String.raw`\((?:[^()]|\((?:[^()]|\([^()]{0,200}\)){0,200}\)){0,200}\)`;
const SPECIFIERS = String.raw`(?:(?:(?:__\w+__|[A-Z_]+)(?:\s*${BRACKETS})?|static|inline)${GAP}){0,4}`;
const BODY_FOLLOWS = String.raw`(?=\s*\([^;{}]{0,8000}\{)`;

/** Lists the kernels that are written in some file, and are in no build of any program. */
export function noteUnseenKernels(survey: Survey, { builds }: Boundary): void {
  const { workspace, sides, kernels, ledger } = survey;
  const marks = [
    "__kernel",
    "kernel",
    "__global__",
    ...unique(kernels.flatMap(({ span }) => macroThatMarks(span) ?? [])),
  ];
  const start = String.raw`(?:(?:\b|(?<=\\[nt]))(?:${marks.join("|")})${GAP}${SPECIFIERS}void|\bvoid\s+__global__)`;
  const head = new RegExp(`${start}${GAP}${SPECIFIERS}(\\w+)${BODY_FOLLOWS}`, "g");
  const sources = workspace.allSources.filter(({ text }) => marks.some((mark) => text.includes(mark)));
  const unseen = unseenIn(sources, head, survey);
  if (unseen.length === 0) return;

  const read = new Set(builds.flatMap(({ view }) => view.unit.sources.map(({ file }) => file)));
  const whyUnseen = ({ source, start, isInString, condition }: Unseen): Omission => {
    const isDeviceCode = read.has(source.file) || workspace.hasRole(source, "device");
    if (isDeviceCode && !read.has(source.file) && !sides.devicesAreDefaults) return NO_DEVICE;
    if (isInString) return NOT_READ;
    if (isDeviceCode) return condition ? { ...NOT_BUILT, detail: `under ${condition}` } : NOT_READ;
    // Inside brackets, it is the argument of a macro that makes a string of it.
    const before = scanText(source).code.slice(0, start);
    return before.split("(").length === before.split(")").length ? NO_PROGRAM : NOT_READ;
  };
  for (const each of unseen) ledger.entries.push(entryOf("kernel", each, { omission: whyUnseen(each) }));
}

/** The macro that stands for the keyword in front of a known kernel's name, if one does. */
function macroThatMarks({ file, offset }: Span): string | undefined {
  const before = file.text.slice(Math.max(offset - 100, 0), offset);
  return /(?:^|\n)[ \t]*([A-Z_]+)[ \t]+(?:[A-Z_]+[ \t]+)*void\s+$/.exec(before)?.[1];
}
