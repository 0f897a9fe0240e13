import { type Assumption, ifCertain, Unresolved } from "../model/certainty";
import type { Member, RecordLayout } from "../model/layout";
import type { NamedRecord } from "../model/types";
import { knownStartOf } from "../semantics/known-start";
import { isSystemSetting } from "../targets/libraries/settings";
import { evidenceAgainst, viewsOtherwise, viewWith } from "./doubt";
import { shapeKeyOf } from "./shape-key";
import type { OtherBuild, View } from "./view";
import type { Workspace } from "./workspace";

/** Why no build for the view's target gets through its file, if none does. */
export function stopIn({ unit }: View): Unresolved | undefined {
  const stop = unit.notes.find(
    (note) => note.kind === "error-directive" && note.assumed.length === 0 && !note.restsOnDefaults,
  );
  if (stop?.kind !== "error-directive") return undefined;
  return new Unresolved(`the compiler stops at '#error ${stop.message}'`);
}

/** Whether a library's setting, which was taken to be undefined, is one that the project's build has a use for. */
function isSetByScript({ macro, library }: Assumption, view: View, workspace: Workspace): boolean {
  // A layout for Windows says that it is that of a release build.
  if (!library || !isSystemSetting(macro) || macro === "_DEBUG") return false;
  return workspace.isSetByBuild(macro, view) && !workspace.settles(macro, view);
}

/** A record's layout, unless its file cannot be compiled, or a macro that is likely to be defined would change it. */
export function settledLayoutOf(view: View, named: NamedRecord, workspace: Workspace): RecordLayout | Unresolved {
  const layout = stopIn(view) ?? view.layoutOf(named);
  if (layout instanceof Unresolved) return layout;
  const setting = layout.assumed.find((each) => isSetByScript(each, view, workspace));
  if (setting) {
    return new Unresolved(
      `it rests on ${setting.macro}, which a build script may define; settle it with -D, or with "undefines" in the configuration`,
    );
  }
  const suspects = layout.assumed.filter((each) => evidenceAgainst(each, view) && !workspace.settles(each.macro, view));
  if (suspects.length === 0) return layout;

  const usual = shapeKeyOf(layout, view.engine);
  const differs = (other: View | undefined): boolean => {
    const counterpart = other?.counterpartOf(named);
    if (!other || !counterpart) return false;
    const otherwise = other.layoutOf(counterpart);
    return otherwise instanceof Unresolved || shapeKeyOf(otherwise, other.engine) !== usual;
  };
  const mattersAlone = (suspect: Assumption): boolean => viewsOtherwise(suspect, [], view, workspace).some(differs);
  const allDefined = suspects.map(({ macro }) => ({ name: macro, value: "1" }));
  const culprit =
    suspects.find(mattersAlone) ?? (differs(viewWith(allDefined, view, workspace)) ? suspects[0] : undefined);
  if (!culprit) return layout;
  return new Unresolved(
    `it rests on ${culprit.macro}, ${evidenceAgainst(culprit, view)}; settle it with -D, or with "undefines" in the configuration`,
  );
}

/** For a record that is unresolved, the members before the unknown one, as far as nothing casts doubt on their places. */
export function certainMembersOf(view: View, named: NamedRecord, workspace: Workspace): readonly Member[] {
  const membersIn = (each: View, record: NamedRecord | undefined): readonly Member[] => {
    const start = record && ifCertain(() => knownStartOf(record.record, each.semantics));
    const layout = start && ifCertain(() => each.engine.layoutOf(start));
    const isSuspect = (assumption: Assumption): boolean =>
      evidenceAgainst(assumption, each) !== undefined || isSetByScript(assumption, each, workspace);
    return layout && !layout.assumed.some(isSuspect) ? each.engine.membersOf(layout.record) : [];
  };
  const places = (members: readonly Member[]): string =>
    members.map(({ name, offsetBits, sizeBits }) => `${name} ${offsetBits} ${sizeBits}`).join();
  const own = stopIn(view) ? [] : membersIn(view, named);
  if (own.length === 0) return own;
  const isAlike = ({ view: other }: OtherBuild): boolean =>
    places(membersIn(other, other.counterpartOf(named))) === places(own);
  return view.otherBuilds.every(isAlike) ? own : [];
}
