import { readFileSync } from "node:fs";
import path from "node:path";
import { table } from "../display/table";
import { RULE_CODES, RULE_SUMMARIES, type RuleCode } from "../model/rule-codes";
import { InputError, suggestion } from "../workspace/input-error";

/** The rule's page of the manual. A link to another page would lead nowhere outside it, so only its words are kept. */
export function rulePage(code: RuleCode): string {
  const page = readFileSync(path.join(__dirname, "..", "docs", "rules", `${code}.md`), "utf8");
  return page.replace(/\[([^[\]]+)\]\([\w./-]*\.md[#\w-]*\)/g, "$1");
}

export function explanation(code: string | undefined): string {
  if (code === undefined) return `${table(RULE_CODES.map((each) => [each, RULE_SUMMARIES[each]])).join("\n")}\n`;
  const known = RULE_CODES.find((each) => each === code);
  if (known) return rulePage(known);
  throw new InputError(
    `No rule is called '${code}'.${suggestion(code, RULE_CODES)} 'structlens explain' lists them all.`,
  );
}
