import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { requireHeapAlignment } from "./memory-calls";
import { checkedType, firstMention } from "./names";
import { isExternal, ownerOf } from "./program";
import type { Activation, Frame, Search } from "./search";
import { type Declared, has, isType, type RecordText } from "./syntax";
import { ALLOCATES } from "./types";
import { typeBehind } from "./values";

/** What declarations alone can show to depend on a layout. */

export function checkRecord(record: RecordText, source: Source, search: Search): void {
  const { types, change } = search;
  const { keyword } = record;
  if (types.isTwin(record)) return;
  const isEdited = types.isEdited(record);
  const isNamesake = !isEdited && search.program.recordsNamed(record.name).some((other) => types.isEdited(other));
  if (isNamesake && !isInOtherProgram(source, search)) search.depends(record.name, "is defined a second time", keyword);
  if (!types.holds(record)) return;
  const type = types.nameOf(record);
  if (keyword.text === "union") search.depends(change.name, "is also part of a union", keyword);
  if (record.isPacked || (!isEdited && setsPacking(source)))
    search.depends(change.name, "may be part of a packed record", keyword);
  const comparesAll = record.members.some(
    ({ name, definition }) => /^operator(==|<=>)$/.test(name.text) && !definition,
  );
  if (isEdited && comparesAll && change.addsUnsetMember)
    search.depends(type, "may be compared member by member, padding and all", keyword);
  if (isEdited && record.generics.length > 0)
    search.depends(type, "is a template, and the edit changes its other instances too", keyword);
}

function setsPacking(source: Source): boolean {
  return outlineOf(source).directives.some(({ name, operandText }) => name === "pragma" && /^pack\b/.test(operandText));
}

/** Two files that each have a `main` are not linked together. */
function isInOtherProgram(source: Source, { program }: Search): boolean {
  const { project } = program;
  const mainsOf = (each: Source): Source[] =>
    project.unitsReading(each).filter((unit) => project.mentioning("main").includes(unit));
  const [theirs, ours] = [mainsOf(source), [...program.definers].flatMap(mainsOf)];
  return theirs.length > 0 && ours.length > 0 && !theirs.some((unit) => ours.includes(unit));
}

export function checkDeclared(declared: Declared, frame: Frame): void {
  const { search } = frame;
  const { program, change } = search;
  const { name, kind, signature = [] } = declared;
  const value = checkedType(declared, name, frame);
  const type =
    value.kind === "typed" ? value.type : firstMention(signature, { ...frame, scope: declared.scope }, true)?.type;
  if (!type || kind === "generic") return;
  // A file may name a type, a variable or a function with no include that leads here.
  if (isExternal(declared) && name.text !== "main") program.add(program.project.mentioning(name.text));
  const foreign = isExternal(declared) ? program.project.others.mentionOf(name.text) : undefined;
  if (foreign) search.depends(type, "is also used from another language", { span: foreign });
  if (isType(declared)) return;
  for (const [word, use] of TELLING_WORDS) if (has(declared, word)) search.depends(type, use, name);
  if (change.addsUnsetMember && has(declared, /^const(expr|eval|init)$/))
    search.depends(type, "is also made in a constant expression", name);
  if (kind === "variable" && has(declared, ALLOCATES)) requireHeapAlignment(type, "new", name, frame);
  if (!isDefined(declared, search))
    search.depends(type, `is also used by '${name.text}', which the project does not define`, name);
}

const TELLING_WORDS: readonly [RegExp, string][] = [
  [/^(__)?section(__)?$/, "is also placed in a section by the linker"],
  [/^(dllexport|dllimport|visibility|JNIEXPORT)$/, "is also part of a library's interface"],
  [/^_Atomic$/, "is also an atomic type"],
];

/** What is only declared comes from a library that was built with the old layout. */
function isDefined(declared: Declared, { program }: Search): boolean {
  const { kind, name, definition } = declared;
  if (definition || ownerOf(declared) || has(declared, /^__shared__$/)) return true;
  if (kind === "function") return program.definitionsOf([declared]).length > 0;
  return !has(declared, /^extern$/) || program.globalsNamed(name.text).some((each) => !has(each, /^extern$/));
}

/** A function that nothing here calls is for callers elsewhere, which may have been built with the old layout. */
export function checkUncalled({ definition, locals }: Activation, search: Search): void {
  const { result, parameters } = definition;
  const { others } = search.program.project;
  const returned = search.stored(result, locals);
  const type =
    [result, ...parameters].map((each) => search.types.meaningOf(each).holder).find(Boolean) ??
    (returned && typeBehind(returned));
  if (!type || !isExternal(result) || definition.owner) return;
  const foreign = others.mentionOf(result.name.text);
  if (foreign) search.depends(type, "is also used from another language", { span: foreign });
  else if (others.buildsSharedLibrary && !has(result, /^(inline|__global__|__device__|(__)?kernel)$/))
    search.depends(type, "is also part of a library's interface", result.name);
}
