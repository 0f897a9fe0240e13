import type { Finding } from "../model/finding";
import { compareSpans } from "../model/source";
import { argumentMismatch } from "./argument-mismatch";
import { assertionFailed } from "./assertion-failed";
import { layoutMismatch } from "./layout-mismatch";
import { misalignedAccess } from "./misaligned-access";
import { refusedType } from "./refused-type";
import type { Rule, RuleContext } from "./rule";
import { uncheckedPromotion } from "./unchecked-promotion";
import { unportableType } from "./unportable-type";
import { unresolvedLayout } from "./unresolved-layout";
import { wastedPadding } from "./wasted-padding";

const RULES: readonly Rule[] = [
  layoutMismatch,
  argumentMismatch,
  unportableType,
  refusedType,
  misalignedAccess,
  uncheckedPromotion,
  assertionFailed,
  unresolvedLayout,
  wastedPadding,
];

export function runRules(context: RuleContext): Finding[] {
  return RULES.flatMap((rule) => Array.from(rule.check(context), (finding) => ({ code: rule.code, ...finding }))).sort(
    (a, b) => compareSpans(a.span, b.span),
  );
}
