import type { Survey } from "../../link/boundary";
import { Unportable } from "../../model/certainty";
import type { Match } from "./pairing";
import type { Graphics } from "./search";

const ASKS_DRIVER = /\b(GL_UNIFORM_OFFSET|GL_OFFSET|UniformOffset)\b/;

/** Reports a struct that is copied over a block whose offsets the driver chooses. */
export function refuseIfUnportable({ candidate, wanted }: Match, { hosts }: Graphics, survey: Survey): void {
  const { packing, name, span } = wanted.form.block;
  if (!(packing instanceof Unportable) || !candidate.isHandedOver()) return;
  if (
    hosts.some(
      ({ code, isVendored }) => ASKS_DRIVER.test(code) && !isVendored && !/#\s*define GL_UNIFORM_OFFSET/.test(code),
    )
  )
    return;
  const { named } = candidate.record;
  survey.refusals.push({
    span,
    type: name,
    severity: "warning",
    reason: `The host copies '${named.name}' over the block '${name}', but ${packing.reason}. Give it layout(std140)`,
    target: wanted.side.target,
    crossesAt: named.span,
  });
}
