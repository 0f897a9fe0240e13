import { type Edit, separatorBefore } from "../model/edit";
import type { Span } from "../model/source";
import type { Field } from "../model/types";

/** What to change about one member. */
export interface MemberChange {
  readonly field: Field;
  readonly attribute?: string;
  readonly typeName?: string;
  /** Whole declarations to put in front of it, and after it. */
  readonly before?: string;
  readonly after?: string;
}

const PLATFORM_TYPE = /\b((un)?signed\s+)?long(\s+int)?\b/;

const BEFORE_ATTRIBUTE = /^(__extension__\s+)?/;

/** Edits where the members are written. In `float a, b;` a changed member becomes a declaration of its own. */
export function editsFor(changes: readonly MemberChange[]): Edit[] | undefined {
  const edits: Edit[] = [];
  for (const { field, attribute, typeName, before, after } of changes) {
    if (!field.written) return undefined;
    const { start, declarators, index } = field.written;
    const [first, own, next] = [declarators[0], declarators[index], declarators[index + 1]];
    // A macro's body serves other declarations too.
    if (!first || !own || [first, own, next].some((token) => token?.site)) return undefined;
    const { file, offset } = start.span;
    if (isMacroArgument(own.span)) return undefined;
    const at = (from: number, length = 0): Span => ({ file, offset: from, length });
    const specifiers = file.text.slice(offset, first.span.offset);
    const separator = separatorBefore(start.span);
    const retyped = typeName ? specifiers.replace(PLATFORM_TYPE, typeName) : specifiers;
    const changed =
      (before ? before + separator : "") + (attribute ? retyped.replace(BEFORE_ATTRIBUTE, `$&${attribute} `) : retyped);
    const splitBefore = (position: number, head: string): Edit => {
      const comma = file.text.lastIndexOf(",", position);
      return { span: at(comma, position - comma), text: `;${separator}${head.trimEnd()} ` };
    };
    if (
      /[{}#]/.test(specifiers) ||
      (declarators.length > 1 && /\/[/*]/.test(file.text.slice(offset, declarators.at(-1)?.span.offset)))
    )
      return undefined;

    if (index > 0) edits.push(splitBefore(own.span.offset, changed));
    else if (changed !== specifiers) edits.push({ span: at(offset, specifiers.length), text: changed });
    const nextIsChanged = changes.some(
      (other) => other.field.written?.start === start && other.field.written.index === index + 1,
    );
    if (next && !nextIsChanged && (attribute || typeName)) edits.push(splitBefore(next.span.offset, specifiers));
    if (after) {
      const end = file.text.indexOf(";", own.span.offset) + 1;
      // A comment at the end of the line stays with its member.
      const comment =
        separator === " "
          ? ""
          : (/^[ \t]*(\/\/[^\r\n]*|\/\*[^\r\n]*?\*\/)/.exec(file.text.slice(end, end + 400))?.[0] ?? "");
      edits.push({ span: at(end + comment.length), text: separator + after });
    }
  }
  return edits;
}

/** A macro may use its argument again, as the type of a getter for example. The call closes before the next `;`. */
function isMacroArgument({ file, offset }: Span): boolean {
  const rest = file.text.slice(offset, file.text.indexOf(";", offset));
  let depth = 0;
  return (rest.match(/[()]/g) ?? []).some((bracket) => (bracket === "(" ? ++depth : --depth) < 0);
}
