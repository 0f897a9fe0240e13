/** What each finding code reports. Each has a page of the same name in docs/rules. */
export const RULE_SUMMARIES = {
  "layout-mismatch": "The two sides of a type disagree on an offset, a member's width or kind, or the size.",
  "argument-mismatch": "What a launch or a P/Invoke call passes or returns is not what the other side declares.",
  "unportable-type": "A type's size is left open or forbidden by the device's language.",
  "misaligned-access": "A pointer is cast to a type whose alignment its address provably, or for some index, lacks.",
  "unchecked-promotion": "A caller's pointer is widened to a vector type, and nothing checks its alignment.",
  "assertion-failed": "A static assertion on a layout is false on one of the targets.",
  "unresolved-layout": "One side of a pair could not be laid out, so it was not checked.",
  "layout-changed": "A type in structlens.lock.json has another layout, or can no longer be checked.",
  "unchecked-pair": "A pair that structlens.json declares is not found, or cannot be laid out.",
  "unread-source": "A source that could hold a kernel or a launch was not read in full.",
  "wasted-padding": "Another order of members makes a struct smaller.",
} as const;

export type RuleCode = keyof typeof RULE_SUMMARIES;

export const RULE_CODES = Object.keys(RULE_SUMMARIES) as RuleCode[];
