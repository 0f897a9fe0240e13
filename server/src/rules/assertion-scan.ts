import { blockText } from "../languages/c-family/translation-unit";
import { cached } from "../model/collections";
import type { Source } from "../model/source";
import { withoutComments } from "../model/text";
import type { FunctionDefinition } from "../model/unit";
import { type Directive, outlineOf } from "../preprocessor/outline";

export const ABOUT_LAYOUT = /^(sizeof|_Alignof|alignof|__alignof(__)?|(__builtin_)?offsetof)$/;
const MEASURES = /sizeof|[aA]lignof|offsetof/;
const ASSERTS = /\b(static_assert|_Static_assert|G_STATIC_ASSERT)\b/;
const DEEPEST_MACRO = 4;

/** Tells from text alone which files and functions may assert something about a layout. */
export class AssertionScan {
  readonly holders: readonly Source[];
  private readonly asserting: RegExp;
  private readonly measuring: RegExp;
  private readonly verdicts = new Map<FunctionDefinition, boolean>();

  constructor(sources: readonly Source[]) {
    this.asserting = withMacros(ASSERTS, sources);
    const asserters = sources.filter(({ text }) => this.asserting.test(text));
    this.measuring = withMacros(MEASURES, asserters.length > 0 ? sources : []);
    this.holders = asserters.filter(({ text }) => this.measuresIn(text));
  }

  readonly assertsLayoutIn = (definition: FunctionDefinition): boolean =>
    cached(this.verdicts, definition, () => this.measuresIn(blockText(definition.block)));

  private measuresIn(text: string): boolean {
    if (!this.asserting.test(text)) return false;
    return withoutComments(text)
      .split(";")
      .some((statement) => this.asserting.test(statement) && this.measuring.test(statement));
  }
}

/** Widens a pattern to the project's macros that expand to a match, directly or through others. */
function withMacros(seed: RegExp, sources: readonly Source[]): RegExp {
  const names = new Set<string>();
  const patternOf = (words: Iterable<string>): string => `\\b(?:${[...words].join("|")})\\b`;
  for (let latest = seed, round = 0; round < DEEPEST_MACRO; round++) {
    const matches = ({ name, operandText }: Directive): boolean => name === "define" && latest.test(operandText);
    const added = sources
      .filter(({ text }) => latest.test(text))
      .flatMap((source) => outlineOf(source).directives.filter(matches))
      .map(({ firstOperand }) => firstOperand)
      .filter((name) => /^\w+$/.test(name) && !names.has(name));
    if (added.length === 0) break;
    for (const name of added) names.add(name);
    latest = new RegExp(patternOf(added));
  }
  return names.size > 0 ? new RegExp(`${seed.source}|${patternOf(names)}`) : seed;
}
