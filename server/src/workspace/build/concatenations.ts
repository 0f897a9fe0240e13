import { statementsIn, syntaxOf } from "./script-statements";
import { withVariablesExpanded } from "./script-variables";

const REDIRECTION = /^(.*[^>\d])(>>?)\s*([^\s>)]+)[^>]*$/s;
const COPIES_TEXT = /\b(cat|sed)\s/;
const MAKE_RULE = /^([^\s:=]+)\s*:(?!=)(.*)/;
const FILE_NAME = /[\w./+-]*\w\.\w+/g;

/** The lists of files whose text a script or a Makefile writes into one file, in that order. */
export function concatenationsIn(script: string, name: string): string[][] {
  const lists: string[][] = [];
  const open = new Map<string, string[]>();
  let rule = { target: "", prerequisites: "" };
  for (const statement of withVariablesExpanded(statementsIn(script, syntaxOf(name)).map(({ text }) => text))) {
    const [, target, prerequisites = ""] = MAKE_RULE.exec(statement) ?? [];
    if (target) rule = { target, prerequisites };
    const whole = statement.replace(/\$[\^+]/g, () => rule.prerequisites).replaceAll("$@", () => rule.target);
    const [, command = "", operator, output = ""] = REDIRECTION.exec(whole) ?? [];
    if (!operator) continue;
    const copies = COPIES_TEXT.test(command);
    // What else is written there may end one string and start the next.
    if (operator === ">" || (!copies && /[;=]/.test(command))) open.delete(output);
    if (!copies) continue;
    const list = open.get(output) ?? [];
    if (!open.has(output)) lists.push(list);
    open.set(output, list);
    list.push(...(command.replace(/["']/g, "").match(FILE_NAME) ?? []));
  }
  return lists.filter(({ length }) => length > 1);
}
