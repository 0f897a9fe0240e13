import type { Pair } from "../link/pair";
import { Unresolved } from "../model/certainty";
import type { Finding } from "../model/finding";
import { planFor } from "./plan";
import type { Declined } from "./reorder";
import { type Analysis, jobFor } from "./verify";

/** Why a finding has no verified fix. Undefined for a kind of finding that never has one. */
export function declinedFix(finding: Finding, analysis: Analysis): Declined | undefined {
  const job = jobFor(finding, analysis);
  if (!job) return undefined;
  const [candidate] = job.candidates(false);
  if (candidate) {
    const reason = "it would not mend every target, or another pair or an assertion would break";
    return { title: candidate.title, reason };
  }
  const [pair] = job.pairs;
  return pair && { title: `fix '${pair.host.name}'`, reason: whyNoCandidate(pair) };
}

function whyNoCandidate({ mismatches, nouns }: Pair): string {
  const own = mismatches.filter(({ blamed }) => !blamed);
  const record = own[0]?.host.layout.record;
  if (!record) return "the fault lies in a member's type";
  const body = record.body();
  if (record.isUnion) return "a union's members cannot be moved";
  if (!(body instanceof Unresolved) && (body.packed || body.maxFieldAlignBits))
    return "it is packed, perhaps to match a file or a protocol";
  if (own.some((mismatch) => !planFor(mismatch)))
    return `no padding or alignment on ${nouns.host} gives it the members of ${nouns.device}`;
  return "its members are not declared in a way that can be edited safely";
}
