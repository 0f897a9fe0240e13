import type { Token } from "../../model/token";
import { callDefinitions } from "./calls";
import { innerOf } from "./names";
import type { Frame } from "./search";
import { isData, type RecordText } from "./syntax";
import type { Inner, Value } from "./values";

/** The methods of a member's own struct. Their `this` lies inside the record, so they must keep within that struct. */

/** `member[index]`, where the member is a struct. */
export function indexMember(object: Inner, index: Value, at: Token, frame: Frame): Value {
  const { program, types } = frame.search;
  const { records } = types.meaningOf(object.member);
  const operators = program.definitionsOf(program.membersOf(records, "operator[]"));
  const result = callDefinitions(operators, [{ value: index, at }], [], frame, object);
  // Without that operator, the struct turns itself into a pointer, which is not followed.
  if (!result && records.length > 0 && !program.membersOf(records, "operator[]").length && isPlain(object, frame))
    frame.search.depends(object.type, `may be read past its member '${object.member.name.text}'`, at);
  return result ?? object;
}

function isPlain({ member }: Inner, { search }: Frame): boolean {
  const { foreign, pointers } = search.types.meaningOf(member);
  return foreign.length === 0 && pointers === 0;
}

/** Constructors and most operators run without being named, so each counts as called on every member of its type. */
export function enterUnnamedMethods(holder: RecordText, frame: Frame): void {
  const { search } = frame;
  const { program, types } = search;
  for (const member of holder.members.filter(isData)) {
    const meaning = types.meaningOf(member);
    if (meaning.holder || meaning.pointers > 0 || meaning.isReference) continue;
    for (const record of meaning.records.flatMap((each) => program.withParts(each))) {
      const unnamed = record.members.filter(
        ({ kind, name }) =>
          kind === "function" && (name.text.replace("~", "") === record.name || /^operator[^\w[(]/.test(name.text)),
      );
      for (const definition of unnamed.flatMap((each) => program.definitionsOf([each])))
        search.activate(definition, [], innerOf(member, types.nameOf(holder), frame));
    }
  }
}
