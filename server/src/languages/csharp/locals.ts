import { nameOf } from "./syntax";
import { type Code, type Local, partsOf } from "./tree";

const OPENS_SCOPE: ReadonlySet<Code["kind"]> = new Set(["block", "function", "loop", "foreach"]);

interface Names {
  readonly own: Map<string, Local>;
  readonly outer: Names | undefined;
}

const inside = (outer: Names | undefined): Names => ({ own: new Map(), outer });

/** Gives each node its parent and each name its local, by C#'s scopes. The result has the nodes by their words' offsets. */
export function bindNames(root: Code): Map<number, Code> {
  const named = new Map<number, Code>();
  const visit = (code: Code, around: Names): void => {
    if ("word" in code && code.word) named.set(code.word.offset, code);
    if (code.kind === "sizeof") named.set(code.first.offset, code);
    if (code.kind === "name") code.local = lookUp(nameOf(code.word), around);
    if (code.kind === "variable" && code.word.text !== "_") around.own.set(nameOf(code.word), code);

    const parts = partsOf(code);
    let names = OPENS_SCOPE.has(code.kind) ? inside(around) : around;
    let section: Names | undefined;
    for (const part of parts) {
      part.parent = code;
      // A local function can be called before it is declared.
      if (part.kind === "function" && part.word) names.own.set(nameOf(part.word), part);
    }
    for (const [index, part] of parts.entries()) {
      if (code.kind === "switch" && index === 1) names = inside(names);
      if (part.kind === "case") {
        section = inside(names);
        visit(part, section);
      } else if (section) {
        // What a label declares lasts to the next one, and what a statement declares to the end of the switch.
        visit(part, { own: names.own, outer: section });
      } else visit(part, code.kind === "if" && index > 0 ? inside(names) : names);
    }
  };
  visit(root, inside(undefined));
  return named;
}

function lookUp(name: string, names: Names | undefined): Local | undefined {
  return names && (names.own.get(name) ?? lookUp(name, names.outer));
}
