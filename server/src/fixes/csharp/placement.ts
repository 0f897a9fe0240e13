import type { TypeDeclaration } from "../../languages/csharp/syntax";
import { type Edit, separatorBefore } from "../../model/edit";
import { roundUp } from "../../model/layout";
import type { Token } from "../../model/token";
import type { Instance } from "../../semantics/csharp/types";
import { endOf, insertion, replacement, withAttribute } from "./attribute-edits";
import { type Slot, targetOf } from "./members";

/** Gives each field the offset of its twin. Undefined unless each has one. */
export function offsetEdits(slots: readonly Slot[]): Edit[] | undefined {
  if (slots.some(({ twin }) => !twin || twin.field.widthBits !== undefined)) return undefined;
  return slots.flatMap(({ field, twin }, index): Edit[] => {
    const { syntax, part, offset } = field;
    const wanted = (twin?.offsetBits ?? 0) / 8;
    const text = `FieldOffset(${wanted})`;
    if (offset === wanted) return [];
    if (syntax.start !== slots[index - 1]?.field.syntax.start) return [withAttribute(syntax, text, targetOf(field))];
    // In `float a, b;` each name becomes a declaration of its own.
    const tokens = tokensOf(syntax.name, part);
    const firstName = slots.find((each) => each.field.syntax.start === syntax.start)?.field.syntax.name ?? syntax.name;
    const head = syntax.name.source.text.slice(tokens[0]?.offset, firstName.offset);
    const comma = tokens[tokens.indexOf(syntax.name) - 1] as Token;
    const { span } = replacement([comma], "");
    return [
      {
        span: { ...span, length: syntax.name.offset - comma.offset },
        text: `;${separatorBefore((tokens[0] as Token).span)}[${text}] ${head}`,
      },
    ];
  });
}

const FILLERS = [
  [8, "long"],
  [4, "int"],
  [2, "short"],
  [1, "byte"],
] as const;

/** A field that must lie at `offset`, whose predecessor ends at `from`. With no field, the gap is at the end. */
export interface Gap {
  readonly before: Slot | undefined;
  readonly from: number;
  readonly to: number;
}

/** Private fields that fill gaps. None is aligned more strictly than `align`. */
export function paddingEdits(
  gaps: readonly Gap[],
  slots: readonly Slot[],
  type: Instance,
  align: number,
): Edit[] | undefined {
  const { parts } = type.definition;
  const modifiers = parts.some((part) => part.modifiers.has("readonly")) ? "private readonly" : "private";
  const taken = new Set(parts.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  let count = 0;
  const nextName = (): string => (taken.has(`_pad${count++}`) ? nextName() : `_pad${count - 1}`);

  const edits: Edit[] = [];
  for (const { before, from, to } of gaps) {
    const previous = slots[(before ? slots.indexOf(before) : slots.length) - 1]?.field;
    if (
      !previous ||
      previous.origin === "parameter" ||
      previous.syntax.start === before?.field.syntax.start ||
      to - from > 64
    )
      return undefined;
    const tokens = tokensOf(previous.syntax.name, previous.part);
    const [first, last] = [tokens[0] as Token, tokens.at(-1) as Token];
    const separator = separatorBefore(first.span);
    let text = "";
    for (let at = from; at < to; ) {
      const [size, name] =
        FILLERS.find(([size]) => size <= align && roundUp(at, size) === at && at + size <= to) ?? FILLERS[3];
      text += `${separator}${modifiers} ${name} ${nextName()};`;
      at += size;
    }
    // A comment at the end of the line stays with its member.
    const comment =
      separator === " "
        ? ""
        : (/^[ \t]*\/\/[^\r\n]*/.exec(last.source.text.slice(endOf(last), endOf(last) + 400))?.[0] ?? "");
    edits.push(insertion(last, endOf(last) + comment.length, text));
  }
  return edits;
}

function tokensOf(name: Token, { members }: TypeDeclaration): readonly Token[] {
  return members.find((tokens) => tokens.includes(name)) ?? [];
}
