import { type PictureOptions, pictureOf } from "../display/picture";
import type { Picture } from "../display/picture-data";
import { recordOf } from "./hover";
import { answerFor, type Defined, type OpenFile } from "./open-file";

/** The byte map of the type that is named or defined at a place. */
export function pictureAt(open: OpenFile, offset: number, placeOf: PictureOptions["placeOf"]): Picture | undefined {
  const named = namedAt(open, offset);
  // A record with no name is best seen inside the one that holds it.
  const type = named?.name ? named : (open.definedAround(offset) ?? named);
  if (!type) return undefined;
  const pair = open.project.isAnalysed ? open.pairingsOf(type.record)[0]?.pair : undefined;
  const options = { cacheLine: open.settings.layoutView.cacheLine, placeOf };
  return pictureOf(type.name || "(unnamed)", type.answers, pair, options);
}

function namedAt(open: OpenFile, offset: number): Defined | undefined {
  const found = open.subjectsAt(offset).flatMap(({ inspector, subject }) => {
    const named = recordOf(subject);
    return named && !named.span.file.builtIn ? { named, answer: answerFor(named, inspector) } : [];
  });
  const [first] = found;
  return first && { ...first.named, answers: found.map(({ answer }) => answer) };
}
