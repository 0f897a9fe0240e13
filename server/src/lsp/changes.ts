import type { Session } from "../ide/session";
import type { Change } from "./messages";
import type { Places } from "./places";

/** The protocol's `FileChangeType.Changed`. */
const CHANGED = 2;

/** Tells whether it changed what a project holds. */
export function applyChange(change: Change, session: Session, places: Places): boolean {
  switch (change.kind) {
    case "folders":
      return session.setFolders(places.setFolders(change.uris));
    case "settings":
      return session.configure(change.settings);
    case "disk":
      return session.noticeDisk(
        change.events?.flatMap(({ uri, type }) =>
          [places.pathOf(uri), places.unresolvedPathOf(uri)].map((path) => ({ path, cameOrWent: type !== CHANGED })),
        ),
      );
    case "document": {
      const { uri, languageId, version, text } = change;
      const isGivenLanguage = (path: string): boolean => session.isGivenLanguage(path);
      const now =
        text === undefined
          ? places.close(uri)
          : { path: places.open(uri, languageId, version, text, isGivenLanguage), text };
      return session.edit(now.path, now.text);
    }
  }
}
