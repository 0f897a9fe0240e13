import type { Source } from "../../model/source";
import type { Token } from "../../model/token";
import { dirname, isUnder } from "../../workspace/paths";
import { scanText, wordPattern } from "../../workspace/text-scan";
import { checkBulk } from "./bulk";
import { requireHeapAlignment } from "./memory-calls";
import { checkedType, firstMention } from "./names";
import { isExternal, ownerOf, type Program } from "./program";
import type { Activation, Frame, Search } from "./search";
import { type Declared, has, isData, isType, type RecordText } from "./syntax";
import { bindConcept, bindDeduced } from "./templates";
import { ALLOCATES } from "./types";
import { typeBehind } from "./values";

/** What declarations alone can show to depend on a layout. */

export function checkRecord(record: RecordText, source: Source, search: Search): void {
  const { types, change } = search;
  const { keyword } = record;
  if (types.isTwin(record)) return;
  bindDeduced(record, search);
  const isEdited = types.isEdited(record);
  const isNamesake = !isEdited && search.program.recordsNamed(record.name).some((other) => types.isEdited(other));
  if (isNamesake && !isOnlyWithOtherMain(source, search.program.definers, search.program))
    search.depends(record.name, "is defined a second time", keyword);
  const pointedTo =
    keyword.text === "union" ? record.members.map((each) => typeIn(each, search)).find(Boolean) : undefined;
  if (pointedTo) search.depends(change.name, "is also part of a union", keyword);
  if (!types.holds(record)) return;
  const type = types.nameOf(record);
  if (keyword.text === "union") search.depends(change.name, "is also part of a union", keyword);
  checkAlignment(record.head, type, search);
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

/** The holder that a member is, points to or is given the address of. */
function typeIn(member: Declared, search: Search): string | undefined {
  const stored = search.stored(member, new Map());
  return isData(member) ? (search.types.meaningOf(member).holder ?? (stored && typeBehind(stored))) : undefined;
}

/** To ask for less alignment than a type has is an error, or is granted and leaves it misaligned. */
function checkAlignment(words: readonly Token[], type: string, search: Search): void {
  for (const [at, word] of words.entries()) {
    const asks =
      /^(alignas|_Alignas|__align__|(__)?aligned(__)?|align)$/.test(word.text) && words[at + 1]?.text === "(";
    if (asks && (Number(words[at + 2]?.text) || 0) < (search.change.alignBytes ?? 0))
      search.depends(type, "is also given an alignment that may be less than its new one", word);
  }
}

/** The linker joins by name alone, so another file may know an object or a function under another type. */
function checkNamesakes(declared: Declared, type: string, search: Search): void {
  const { program, types } = search;
  const { name, kind, file } = declared;
  const { project } = program;
  const isLinked = (other: Declared): boolean => isExternal(other) || has(other, /^extern$/);
  const all = project.mentioning(name.text).flatMap((source) => program.files.get(source)?.declared ?? []);
  const namesakes = all.filter((other) => other.name.text === name.text && other.kind === kind && isLinked(other));
  const mayOverload = kind === "function" && project.mayBeCpp(file.source);
  const differs = (other: Declared): boolean =>
    !ownerOf(other) && types.meaningOf(other).holder !== types.meaningOf(declared).holder;
  const other = mayOverload ? undefined : namesakes.find(differs);
  if (other && !isOnlyWithOtherMain(other.file.source, [file.source], program))
    search.depends(type, `is also declared with another type as '${name.text}'`, other.name);
}

/** A name in a string leads to the object with no type at all. */
function lookupByName(name: string, { project }: Program): Source | undefined {
  const seekers = ["dlsym", "GetProcAddress", "asm", "__asm", "__asm__"].flatMap((word) => project.mentioning(word));
  const pattern = new RegExp(wordPattern(name));
  return seekers.find((source) => scanText(source).strings.some((text) => pattern.test(text)));
}

function setsPacking(source: Source): boolean {
  return /pragma\W+pack\b|\bpshpack\d/i.test(source.text);
}

/** Two files that each have a `main` are not linked together. */
function isOnlyWithOtherMain(source: Source, others: readonly Source[], { project }: Program): boolean {
  const mainsOf = (each: Source): Source[] =>
    project.unitsReading(each).filter((unit) => project.mentioning("main").includes(unit));
  const [theirs, ours] = [mainsOf(source), others.flatMap(mainsOf)];
  return theirs.length > 0 && ours.length > 0 && !theirs.some((unit) => ours.includes(unit));
}

export function checkDeclared(declared: Declared, frame: Frame): void {
  const { search } = frame;
  const { program, change } = search;
  const { name, kind, signature = [] } = declared;
  bindConcept(declared, search);
  const value = checkedType(declared, name, frame);
  const measured =
    has(declared, /^(alignas|_Alignas|aligned)$/) && has(declared, /^sizeof$/)
      ? firstMention(declared.words, { ...frame, scope: declared.scope })
      : undefined;
  if (measured) search.depends(measured.type, "has its size built into a type", name);
  const type =
    value.kind === "typed" ? value.type : firstMention(signature, { ...frame, scope: declared.scope }, true)?.type;
  if (!type || kind === "generic") return;
  // Far from a C type that is in no header, its name means nothing. What leads to its objects is sought everywhere.
  const { project } = program;
  const { source } = declared.file;
  const isPrivate = isType(declared) && !project.workspace.isHeader(source) && !project.mayBeCpp(source);
  const folder = isPrivate ? dirname(source.file.path) : undefined;
  // A file may name a type, a variable or a function with no include that leads here.
  if (isExternal(declared) && name.text !== "main")
    program.add(project.mentioning(name.text).filter(({ file }) => !folder || isUnder(folder, file.path)));
  const foreign = isExternal(declared) ? project.others.mentionOf(name.text, folder) : undefined;
  if (foreign) search.depends(type, "is also used from another language", { span: foreign });
  if (search.types.meaningOf(declared).isByValue) checkAlignment(declared.words, type, search);
  if (isType(declared)) return;
  if (kind === "variable" && !ownerOf(declared)) checkBulk(declared, type, frame);
  if (isExternal(declared) && /^\w+$/.test(name.text)) checkLinkage(declared, type, search);
  for (const [word, use] of TELLING_WORDS) if (has(declared, word)) search.depends(type, use, name);
  if (change.addsUnsetMember && has(declared, /^const(expr|eval|init)$/))
    search.depends(type, "is also made in a constant expression", name);
  if (kind === "variable" && has(declared, ALLOCATES)) requireHeapAlignment(type, "new", name, frame);
  if (!isDefined(declared, search))
    search.depends(type, `is also used by '${name.text}', which the project does not define`, name);
}

/** What other code can reach by its name. */
function checkLinkage(declared: Declared, type: string, search: Search): void {
  const { name } = declared;
  checkNamesakes(declared, type, search);
  const seeker = lookupByName(name.text, search.program);
  if (seeker) search.depends(type, `may be looked up as '${name.text}'`, { span: seeker.spanAt(0, 0) });
  if (search.program.project.others.buildsSharedLibrary && !has(declared, NOT_EXPORTED))
    search.depends(type, "is also part of a library's interface", name);
}

const NOT_EXPORTED = /^(inline|__global__|__device__|__constant__|(__)?kernel)$/;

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
  else if (others.buildsSharedLibrary && !has(result, NOT_EXPORTED))
    search.depends(type, "is also part of a library's interface", result.name);
}
