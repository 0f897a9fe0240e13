import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { definedNamesIn } from "../../workspace/text-scan";
import { requireHeapAlignment } from "./library-calls";
import { checkedType } from "./names";
import { isExternal } from "./program";
import type { Frame, Search } from "./search";
import { type Declared, has, type RecordText } from "./syntax";
import { ALLOCATES } from "./types";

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
  const { program, types, change } = search;
  const { name, kind } = declared;
  const value = checkedType(declared, name, frame);
  const parameters = declared.definition?.parameters ?? [];
  const type =
    value.kind === "typed" ? value.type : parameters.map((each) => types.meaningOf(each).holder).find(Boolean);
  if (!type || (kind !== "variable" && kind !== "function")) return;
  // A file that does not include the definition may still share the variable or call the function.
  if (isExternal(declared) && name.text !== "main") program.add(program.project.mentioning(name.text));
  if (change.addsUnsetMember && has(declared, /^const(expr|eval|init)$/))
    search.depends(type, "is also made in a constant expression", name);
  if (kind === "function") return;
  if (has(declared, ALLOCATES)) requireHeapAlignment(type, "new", name, frame);
  if (has(declared, /^(__)?section(__)?$/)) search.depends(type, "is also placed in a section by the linker", name);
  const isDefined = (): boolean => program.globalsNamed(name.text).some((each) => !has(each, /^extern$/));
  if (has(declared, /^extern$/) && !has(declared, /^__shared__$/) && !isDefined())
    search.depends(type, `is also the type of '${name.text}', which the project does not define`, name);
}

/** The host files that define a type of some name. */
export function definersOf(name: string, { program }: Search): Source[] {
  return program.project.mentioning(name).filter((source) => definedNamesIn(source).types.has(name));
}
