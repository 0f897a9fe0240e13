import { unique } from "../../model/collections";
import type { ProjectSources } from "../project-sources";
import { fill, put } from "./assignments";
import { construct } from "./calls";
import type { Dependence, LayoutChange } from "./change";
import { checkDeclared, checkRecord, checkUncalled } from "./definitions";
import { argumentsOf, evaluate, tokenOf } from "./expressions";
import { enterUnnamedMethods } from "./member-methods";
import { checkedType, declaredAs } from "./names";
import { element } from "./operators";
import { Program } from "./program";
import { type Frame, type Locals, Search } from "./search";
import { type Declared, type FunctionText, isDefinedAt, type Scope, type Site } from "./syntax";
import { bindImplicitOperators } from "./templates";
import { type Argument, OTHER } from "./values";

const MOST_MACRO_CHOICES = 8;
/** Expressions and declarations, over all rounds. */
const MOST_SITES = 500_000;
const MOST_HOST_TEXT = 3_000_000;
/** Samples that share a base class lead from each to all the others, and to every library that those include. */
const MOST_SHADER_HOST_TEXT = 1_000_000;

/**
 * The first use in the project that is not known to be independent of a record's layout. The search follows objects,
 * their addresses and their sizes through variables, members and calls, and knows a short list of harmless uses.
 */
export function dependenceOn(change: LayoutChange, project: ProjectSources): Dependence | undefined {
  for (let choice = 0; choice < MOST_MACRO_CHOICES; choice++) {
    const definers = unique(change.members.flatMap(({ file }) => project.workspace.files.source(file.path) ?? []));
    const program = new Program(project, definers, choice, change.isForShader ? MOST_SHADER_HOST_TEXT : MOST_HOST_TEXT);
    const found = searchIn(program, change);
    if (found || !program.hasMoreChoices) return found;
  }
  return { type: change.name, use: "is used with macros that have too many definitions to follow", span: change.span };
}

function searchIn(program: Program, change: LayoutChange): Dependence | undefined {
  const giveUp = (use: string): Dependence => ({ type: change.name, use, span: change.span });
  const search = new Search(program, change);
  const edited = change.members.map((member) => program.records.find((record) => isDefinedAt(record, member)));
  let sites = 0;
  for (let files = 0; files < program.files.size || search.hasChanged; ) {
    files = program.files.size;
    if (!program.isTooLarge) sites += runRound(search);
    if (sites > MOST_SITES || program.isTooLarge) return giveUp("is used by more code than can be followed");
  }
  for (const [source, { reason }] of program.unread)
    return {
      type: change.name,
      use: `may be used in a file that cannot be read, as ${reason}`,
      span: source.spanAt(0, 0),
    };
  if (edited.includes(undefined)) return giveUp("is defined in a way that cannot be followed");
  return search.dependences.find((each) => !isVague(each)) ?? search.dependences[0];
}

/** A use that we know to do harm says more than one that we cannot judge. */
function isVague({ use }: Dependence): boolean {
  return use.includes("cannot be followed");
}

/** Goes through all the code once, and gives the number of expressions and declarations. */
function runRound(search: Search): number {
  const { program } = search;
  search.startRound();
  bindImplicitOperators(search);
  let count = 0;
  const run = (sites: readonly Site[], locals: Locals): void => {
    for (const site of sites) runSite(site, { search, locals, scope: site.scope, file: site.file });
    count += sites.length;
  };
  for (const file of [...program.files.values()]) {
    const frame: Frame = { search, locals: new Map(), scope: file.scope, file };
    for (const record of file.records) {
      checkRecord(record, file.source, search);
      if (search.types.holds(record)) enterUnnamedMethods(record, frame);
      for (const base of record.bases) checkedType(base, record.keyword, frame);
    }
    for (const declared of file.declared) checkDeclared(declared, frame);
    count += file.declared.length;
    run(file.sites, frame.locals);
  }

  // A function is judged by what its callers give it. Only if it has none may its parameters hold anything.
  const entered = new Set<FunctionText>();
  const runReached = (): void => {
    for (const { definition, locals, self } of search.takeReached()) {
      if (!self) entered.add(definition);
      if (count <= MOST_SITES) run(definition.sites, locals);
    }
  };
  runReached();
  for (const definition of program.functionsCallersFirst) {
    if (entered.has(definition)) continue;
    const activation = search.activate(definition, []);
    runReached();
    checkUncalled(activation, search);
  }
  return count;
}

function runSite(site: Site, frame: Frame): void {
  const { node } = site;
  const at = tokenOf(node, frame);
  if (site.use === "member" && node.kind === "call" && node.callee.kind === "name") {
    const members = declaredAs(node.callee.name, { ...frame, scope: outsideParameters(site) }).filter(
      ({ kind }) => kind === "variable",
    );
    for (const member of members) initialise(member, argumentsOf(node.args, frame), frame);
    if (members.length > 0) return;
  }
  const value = evaluate(node, frame);
  if (site.use === "assigned") put(site.target, { value, at }, frame, frame);
  else if (site.use === "constructed" && value.kind === "list") initialise(site.target, value.items, frame);
  else if (site.use === "iterated") {
    const items = value.kind === "list" ? value.items.map((item) => item.value) : [element(value, OTHER, at, frame)];
    for (const item of items) put(site.target, { value: item, at }, frame, frame);
  } else if (site.use === "counted" && value.kind === "size")
    frame.search.depends(value.type, "has its size used as a count or an index", at);
}

/** In `size(size)` the first name is the member, though a parameter hides it. */
function outsideParameters({ scope }: Site): Scope {
  return { ...scope, names: new Map() };
}

/** `T name(...)` or `T name{...}`. */
function initialise(target: Declared, args: readonly Argument[], frame: Frame): void {
  const { search } = frame;
  const [first] = args;
  if (!first) return;
  const { records, pointers, isReference, foreign } = search.types.meaningOf(target);
  const isAggregate = records.length > 0 && pointers === 0 && !isReference;
  if (target.bounds.length > 0) put(target, { value: { kind: "list", items: args }, at: first.at }, frame, frame);
  else if (isAggregate) fill(target, args, frame);
  else if (args.length === 1 && foreign[0] !== "Buffer") put(target, first, frame, frame);
  else {
    const made = construct(target, args, first.at, frame);
    if (made.kind === "buffer" || made.kind === "kernel") put(target, { value: made, at: first.at }, frame, frame);
  }
}
