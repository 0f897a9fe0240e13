import { Unresolved } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import type { Member } from "../model/layout";
import { listOf } from "../model/text";
import type { Answer } from "./columns";
import { type NumberStyle, numberIn } from "./numbers";

const MOST_LISTED = 12;

/** For an unresolved record, a clause for each set of targets on which its first members lie alike. */
export function certainStarts(answers: readonly Answer[], numbers: NumberStyle): string[] {
  const partial = answers.filter(({ layout, members }) => layout instanceof Unresolved && members?.length);
  const groups = groupBy(partial, ({ members = [] }) => placesOf(members, numbers));
  return Array.from(
    groups,
    ([places, same]) => `on ${listOf(unique(same.map(({ target }) => target.name)))}: ${places}`,
  );
}

/** Of many members, the last ones are kept, since they tell where the unknown one starts. */
function placesOf(members: readonly Member[], numbers: NumberStyle): string {
  const places = members.map(({ name, offsetBits }) => {
    const bit = offsetBits % 8 === 0 ? "" : ` bit ${offsetBits % 8}`;
    return `'${name}' at ${numberIn(numbers, Math.floor(offsetBits / 8))}${bit}`;
  });
  const half = MOST_LISTED / 2;
  return (places.length > MOST_LISTED ? [...places.slice(0, half), "...", ...places.slice(-half)] : places).join(", ");
}
