import { addTo } from "../../model/collections";

const ASSIGNMENT = /^\s*(?:export\s+)?(\w+)\s*[:?+]?=\s*(.*?)\s*$|^set\s*\(\s*(\w+)\s+([^)]*?)\s*\)$/is;
const REFERENCE = /\$(?:\((\w+)\)|\{(\w+)\}|(\w+))/g;
/** Variables that each hold the one before twice would double in length. */
const LONGEST_TEXT = 20_000;
const DEEPEST_REFERENCE = 8;

/** The statements of a script, with the values put in of the variables that it sets just once. */
export function withVariablesExpanded(statements: readonly string[]): string[] {
  const values = new Map<string, string[]>();
  for (const statement of statements) {
    const [, name, value, cmakeName, cmakeValue] = ASSIGNMENT.exec(statement) ?? [];
    const variable = name ?? cmakeName;
    if (variable) addTo(values, variable, value ?? cmakeValue ?? "");
  }
  const expandOnce = (text: string): string => {
    let room = LONGEST_TEXT - text.length;
    return text.replace(REFERENCE, (whole, ...names: (string | undefined)[]) => {
      const [only, other] = values.get(names[0] ?? names[1] ?? names[2] ?? "") ?? [];
      room -= only?.length ?? 0;
      return only !== undefined && other === undefined && room > 0 ? only : whole;
    });
  };
  return statements.map((statement) => {
    let text = statement;
    for (let depth = 0; depth < DEEPEST_REFERENCE && text.includes("$"); depth++) text = expandOnce(text);
    return text;
  });
}
