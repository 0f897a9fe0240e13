import { blockText } from "../../languages/c-family/translation-unit";
import { cached } from "../../model/collections";
import { withoutComments } from "../../model/text";
import type { View } from "../../workspace/view";

const known = new WeakMap<View, ReadonlySet<string>>();

/** The names whose addresses the file's own initialisers take. Any code may fill such a variable through that table. */
export function addressedByTables(view: View): ReadonlySet<string> {
  return cached(known, view, () => {
    const { unit, compileOptions } = view;
    const declarations = unit.entriesIn(compileOptions.main).filter((entry) => !unit.functionOf(entry));
    const blocks = declarations.flatMap(({ item: { tokens } }) =>
      tokens.filter(({ kind }, at) => kind === "block" && tokens[at - 1]?.text === "="),
    );
    const texts = blocks.map(blockText).filter((text) => text.includes("&"));
    return new Set(
      texts.flatMap((text) => Array.from(withoutComments(text).matchAll(/&\s*(\w+)/g), ([, name = ""]) => name)),
    );
  });
}
