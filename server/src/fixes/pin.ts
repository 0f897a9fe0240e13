import { membersIn } from "../link/compare/shape";
import type { SideShape } from "../link/pair";
import { groupBy, unique } from "../model/collections";
import type { Edit, Fix } from "../model/edit";
import type { Source } from "../model/source";
import { depthChange, listOf } from "../model/text";
import type { NamedRecord } from "../model/types";
import { Lexer } from "../preprocessor/lexer";
import { outlineOf } from "../preprocessor/outline";
import { unqualified } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";
import { areInBranches, pinsOf } from "./earlier-pins";
import type { Declined } from "./reorder";
import { languagesReading } from "./spelling";

/** How the compilers of one file write an assertion. */
interface Dialect {
  readonly assert: string;
  readonly offsetof: string;
  /** Undefined where they share no way to ask for an alignment. */
  readonly alignof: string | undefined;
  readonly headers: readonly string[];
  /** OpenCL C has no standard assertion, so in a shared header only the host gets them. */
  readonly hidesFromDevice: boolean;
}

/**
 * Assertions after a definition, which stop the build once its layout changes. One fix for each layout that it has.
 * They replace those of an earlier pinning.
 */
export function pinLayout(named: NamedRecord, shapes: readonly SideShape[], workspace: Workspace): (Fix | Declined)[] {
  const { file, offset } = named.record.end;
  const source = workspace.files.source(file.path);
  const definition = file.text.slice(named.record.span.offset, offset);
  // `struct Outer::Inner {` is defined outside the scope that knows it as `Inner`.
  const name =
    /^\w+\s*::/.test(definition) || /::\s*$/.test(file.text.slice(0, named.record.span.offset).slice(-10))
      ? named.name
      : unqualified(named.name);
  const rest = /^\}[^;{}"]*;(?:[ \t]*(?:\/\/[^\r\n]*|\/\*[^\r\n]*\*\/))?/.exec(file.text.slice(offset, offset + 1000));
  const body = named.record.body();
  if (source?.file !== file || !rest || !/^[\w:]+$/.test(name) || "reason" in body) return [];
  const earlier = pinsOf(named, name);
  const title = `pin the layout of '${name}' ${earlier.length > 0 ? "anew, in place of its" : "with static"} assertions`;
  if (/^\s*#\s*if/m.test(definition)) return [{ title, reason: "an #if gives another build other members" }];
  if (body.cpp?.plainData === false) return [{ title, reason: "offsetof takes only plain data with public members" }];
  if (areInBranches(earlier)) return [{ title, reason: "its assertions lie in several branches of an #if" }];
  const dialect = dialectOf(source, workspace);
  const type =
    named.type.kind === "record" && (dialect.alignof !== "alignof" || rest[0].split(/\W+/).includes(name))
      ? `${named.record.isUnion ? "union" : "struct"} ${name}`
      : name;
  const eol = /\r\n|\n|\r/.exec(file.text)?.[0] ?? "\n";
  const indent = /^[ \t]*/.exec(file.lineText(file.positionAt(offset).line))?.[0] ?? "";

  const bare = (text: string): string => text.replace(/\s+/g, "");
  const isAssertedByHand = (fact: string): boolean =>
    !earlier.some((pin) => bare(pin.fact) === bare(fact)) && [",", ")"].some((next) => file.text.includes(fact + next));

  const pinned = shapes.filter(({ target }) => !dialect.hidesFromDevice || target.side === "host");
  const groups = groupBy(pinned, (shape) => factsOf(shape, type, dialect).join());
  return Array.from(groups.values()).flatMap((same) => {
    const aligns = unique(same.map(({ layout }) => layout.alignBits / 8));
    const alignment = dialect.alignof && aligns.length === 1 ? [`${dialect.alignof}(${type}) == ${aligns[0]}`] : [];
    const [size = "", ...offsets] = factsOf(same[0], type, dialect);
    const facts = [size, ...alignment, ...offsets].filter((fact) => !isAssertedByHand(fact));
    if (bare(facts.join()) === bare(earlier.map(({ fact }) => fact).join())) return [];
    const lines = facts.map((fact) => `${indent}${dialect.assert}(${fact}, "the layout of ${name} has changed");`);
    const includes = dialect.headers
      .filter((header) => !includesAlready(source, header, offset))
      .map((header) => `#include <${header}>`);
    const forHost = (added: readonly string[]): readonly string[] =>
      dialect.hidesFromDevice ? ["#ifndef __OPENCL_VERSION__", ...added, "#endif"] : added;
    const inclusion = afterLastInclude(source, offset);
    const end = offset + rest[0].length;
    const insert = (at: number, added: readonly string[]): Edit => {
      if (at === 0) return { span: { file, offset: 0, length: 0 }, text: added.join(eol) + eol };
      const endsLine = /^[ \t]*([\r\n]|$)/.test(file.text.slice(at, at + 200));
      return { span: { file, offset: at, length: 0 }, text: eol + added.join(eol) + (endsLine ? "" : eol) };
    };
    // The earlier ones have their includes and their guard.
    const replacing = earlier.map(({ span }, index) => ({
      span,
      text: index === 0 ? lines.map((line) => eol + line).join("") : "",
    }));
    const adding = [
      ...(includes.length > 0 ? [insert(inclusion, forHost(includes))] : []),
      insert(end, forHost(lines)),
    ];
    const scope = groups.size > 1 ? `, as it is on ${listOf(unique(same.map(({ target }) => target.name)))}` : "";
    return { title: title + scope, edits: earlier.length > 0 ? replacing : adding };
  });
}

function factsOf(shape: SideShape, type: string, dialect: Dialect): string[] {
  const members = membersIn(shape).filter(({ field }) => field.widthBits === undefined);
  return [
    `sizeof(${type}) == ${shape.layout.sizeBits / 8}`,
    ...members.map(({ name, offsetBits }) => `${dialect.offsetof}(${type}, ${name}) == ${offsetBits / 8}`),
  ];
}

function dialectOf(source: Source, workspace: Workspace): Dialect {
  const languages = languagesReading(source, workspace);
  const hasOpencl = languages.delete("opencl");
  if (languages.size === 0) {
    return {
      assert: "_Static_assert",
      offsetof: "__builtin_offsetof",
      alignof: undefined,
      headers: [],
      hidesFromDevice: false,
    };
  }
  const host = {
    offsetof: "offsetof",
    headers: ["stddef.h"],
    hidesFromDevice: hasOpencl,
  };
  if (!languages.has("c")) return { ...host, assert: "static_assert", alignof: "alignof" };
  if (languages.size === 1) return { ...host, assert: "_Static_assert", alignof: "_Alignof" };
  return { ...host, assert: "static_assert", alignof: undefined, headers: ["assert.h", "stddef.h"] };
}

function includesAlready(source: Source, header: string, before: number): boolean {
  return plainIncludes(source, before).some(({ operandText }) => operandText.startsWith(`<${header}>`));
}

/** The includes before a place that no braces and no conditional enclose, other than the file's guard. */
function plainIncludes(source: Source, before: number) {
  const { directives, guard, braces } = outlineOf(source);
  let depth = guard === undefined ? 0 : -1;
  return directives.filter(({ name, start }) => {
    if (name.startsWith("if")) depth++;
    else if (name === "endif") depth--;
    const isInBraces = (): boolean =>
      braces.filter((at) => at <= start).reduce((sum, at) => sum + depthChange(source.text[at], "{", "}"), 0) > 0;
    return name === "include" && depth === 0 && source.spanAt(start, 0).offset < before && !isInBraces();
  });
}

/** Where a new include goes: after the file's own, else after its guard, else after its first comments. */
function afterLastInclude(source: Source, before: number): number {
  const { directives, guard } = outlineOf(source);
  const once = directives[0]?.operandText === "once" ? directives[0] : undefined;
  const last = plainIncludes(source, before).at(-1) ?? (guard ? directives[1] : once);
  // A licence stays at the top.
  const firstCode = new Lexer(source, 0, source.text.length).next()?.offset ?? 0;
  const end = source.spanAt(last?.end ?? source.text.slice(0, firstCode).trimEnd().length, 0).offset;
  return source.file.text[end - 1] === "\r" ? end - 1 : end;
}
