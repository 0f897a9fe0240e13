import { readAngles } from "../../../expressions/angles";
import { blockText } from "../../../languages/c-family/translation-unit";
import { NO_ASSUMPTIONS } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import { withoutComments } from "../../../model/text";
import { closerOf, openerBefore, splitAtCommas, type Token } from "../../../model/token";
import { type NamedRecord, namedRecordIn, type Type, withoutAliases } from "../../../model/types";
import type { FunctionBody, FunctionDefinition } from "../../../model/unit";
import type { View } from "../../../workspace/view";

/** The tokens of a body that give a pointer. */
export interface Pointer {
  readonly body: FunctionBody;
  readonly start: number;
  readonly end: number;
}

/** The words of `(global T *)`, and of `global T *name =`. */
const POINTER_TYPE = /\(([\w\s]{1,80})\*[\w\s]{0,20}\)|([\w \t]{1,80})\*[\w \t]{1,60}=/g;
const MEANS_SHARED_MEMORY = /global|constant/i;

/** Expanding bodies is costly, so their text is first searched for a shared pointer to a record. */
export function mayCastBuffers(view: View, kernels: readonly FunctionDefinition[]): boolean {
  const helpers = view.unit.functionsIn(view.recipe.main);
  const words = new Set([...kernels, ...helpers].flatMap(pointedToIn));
  return [...words].some((word) => view.unit.entriesNamed(word).length > 0 && view.recordsNamed(word).length > 0);
}

const pointedTo = new WeakMap<FunctionDefinition, readonly string[]>();

function pointedToIn(definition: FunctionDefinition): readonly string[] {
  return cached(pointedTo, definition, () => {
    const statements = withoutComments(blockText(definition.block))
      .split(";")
      .filter((statement) => statement.includes("*") && MEANS_SHARED_MEMORY.test(statement));
    return statements.flatMap((statement) =>
      Array.from(statement.replace(/\s+/g, " ").matchAll(POINTER_TYPE), ([, cast, declared]) =>
        (cast ?? declared ?? "").split(" "),
      ).flat(),
    );
  });
}

/** The records as which a kernel sees a buffer, following it through local copies and into helper functions. */
export function castsOf(
  kernel: FunctionDefinition,
  buffer: string,
  view: View,
): { named: NamedRecord; cast: Pointer }[] {
  const found: { named: NamedRecord; cast: Pointer }[] = [];
  const followed = new Map<FunctionDefinition, Set<string>>();
  const follow = (holder: FunctionDefinition, name: string): void => {
    const names = cached(followed, holder, () => new Set());
    const body = names.has(name) ? undefined : view.bodyOf(holder);
    names.add(name);
    body?.tokens.forEach(({ text }, at, tokens) => {
      const pointer =
        text === name && !/^(\.|->)$/.test(tokens[at - 1]?.text ?? "") ? pointerAt(body, at, view) : undefined;
      if (!pointer) return;
      const copy =
        tokens[pointer.start - 1]?.text === "=" ? tokens.slice(pointer.start - 2, pointer.start - 1) : undefined;
      const type = pointer.castTo ?? (copy && typeOf(copy, body, at, view));
      const bare = type && withoutAliases(type);
      const named = bare?.kind === "pointer" ? namedRecordIn(bare.pointee(), NO_ASSUMPTIONS) : undefined;
      if (named) found.push({ named, cast: pointer });
      const receiver = copy ? undefined : parameterTaking(tokens, at, view);
      if (copy?.[0] && bare?.kind === "pointer") follow(holder, copy[0].text);
      if (receiver) follow(receiver.callee, receiver.name);
    });
  };
  follow(kernel, buffer);
  return found;
}

function typeOf(operand: readonly Token[], body: FunctionBody, at: number, view: View): Type {
  return view.semantics.typeOf({ kind: "typeof", operand }, view.scopeIn(body, at));
}

/** The pointer expression around a use of a pointer, with its cast. Undefined where an element's value is taken. */
function pointerAt(body: FunctionBody, at: number, view: View): (Pointer & { castTo?: Type }) | undefined {
  const { tokens } = body;
  const following = tokens[at + 1]?.text;
  let start = tokens[at - 1]?.text === "&" ? at - 1 : at;
  let end = following === "[" ? closerOf(tokens, at + 1) + 1 : at + 1;
  if (following === "->" || (following === "[" && start === at)) return undefined;
  while (tokens[start - 1]?.text === "(" && tokens[start - 2]?.kind !== "word") end = closerOf(tokens, --start) + 1;
  const named =
    tokens[start - 1]?.text === ">" ? tokens.slice(0, start).findLastIndex(({ text }) => text.endsWith("_cast")) : -1;
  const angles = named >= 0 ? readAngles(tokens, named + 1) : undefined;
  if (angles?.end === start) return { body, start: named, end, castTo: typeOf(angles.inside, body, at, view) };
  const open = tokens[start - 1]?.text === ")" ? openerBefore(tokens, start - 1) : -1;
  if (open < 0 || !view.semantics.startsType(tokens, open + 1, view.scopeIn(body, at))) return { body, start, end };
  return { body, start: open, end, castTo: typeOf(tokens.slice(open + 1, start - 1), body, at, view) };
}

/** The function and parameter that receive the argument in which a token stands. */
export function parameterTaking(
  tokens: readonly Token[],
  at: number,
  view: View,
): { callee: FunctionDefinition; name: string } | undefined {
  const open = openerBefore(tokens, at);
  const callee = view.unit.functionNamed(tokens[open - 1]?.text ?? "");
  if (!callee) return undefined;
  const args = splitAtCommas(tokens.slice(open + 1, closerOf(tokens, open)));
  const parameter = callee.parameters[args.findIndex((argument) => argument.includes(tokens[at] as Token))];
  const name = parameter?.kind === "declarators" ? parameter.declarators[0]?.name : undefined;
  return name && { callee, name: name.text };
}
