import { reachOf } from "../../../apis/c-family/device/pointers";
import type { DotnetEngine } from "../../../layout/dotnet/engine";
import type { Harm } from "../../../link/harm";
import type { Parameter } from "../../../link/ports";
import { ifCertain } from "../../../model/certainty";
import { withoutAliases } from "../../../model/types";
import { describe, structIn } from "../../../semantics/csharp/types";
import type { View } from "../../../workspace/view";
import { areOutOfStep, describeLanes, type Lanes, lanesOf } from "../scalars";
import type { Argument } from "./arguments";

export interface Difference extends Harm {
  readonly ours: string;
  readonly theirs: string;
}

/** How an argument differs from a parameter, apart from the layouts of two records, which are a pair. */
export function differenceOf(
  argument: Argument,
  parameter: Parameter,
  engine: DotnetEngine,
  view: View,
): Difference | undefined {
  const { type, isBuffer, isCountedByMarshaller } = argument;
  const managed = ifCertain(() => engine.itemOf(type));
  if (!managed || managed.references.length > 0 || isBuffer === (parameter.space === "value")) return undefined;
  const report = (
    ours: string,
    theirs: string,
    consequence: string,
    severity: Harm["severity"] = "error",
  ): Difference => {
    const prefix = isBuffer ? "a buffer with elements of " : "";
    return {
      ours: `${prefix}${ours} ('${describe(type)}')`,
      theirs: `${prefix}${theirs} ('${parameter.typeText}')`,
      severity,
      consequence,
    };
  };

  const counted = isCountedByMarshaller ? ifCertain(() => engine.under("marshal").itemOf(type).size) : undefined;
  const theirBytes = ifCertain(() => view.engine.extentOf(parameter.type).sizeBits / 8);
  if (counted !== undefined && counted !== managed.size && theirBytes === managed.size) {
    const cause = "The library copies the managed bytes, but counts them with Marshal.SizeOf.";
    return report(`${counted} bytes`, `${theirBytes}`, cause, isBuffer ? "warning" : "error");
  }

  const [ours, theirs] = [lanesOf(managed.type, engine), lanesOf(parameter.type, view.engine)];
  const device = withoutAliases(parameter.type);
  const isOwnRecord = device.kind === "record" && !device.span.file.builtIn;
  if (!ours || !theirs || (isOwnRecord && !structIn(type)?.isBuiltIn)) return undefined;
  const isFloat = (lanes: Lanes): boolean => lanes.sort === "float" && lanes.bytes > 2;
  const isSameLane = isFloat(ours) === isFloat(theirs) && (!isFloat(ours) || ours.bytes === theirs.bytes);
  if (!isBuffer) {
    // CUDA takes as many bytes as the parameter has, which are the low ones of a wider integer.
    const isCut =
      view.target.system !== "opencl" && ours.count === 1 && ours.sort !== "float" && ours.bytes > theirs.totalBytes;
    const agrees = isSameLane && (ours.totalBytes === theirs.totalBytes || isCut);
    return agrees
      ? undefined
      : report(describeLanes(ours), describeLanes(theirs), "A kernel's argument is copied, not converted.");
  }
  // A kernel may take any buffer as bytes or words, and a buffer of scalars as vectors.
  if (isFloat(ours) && isFloat(theirs) && !isSameLane)
    return report(describeLanes(ours), describeLanes(theirs), "The bits of one are no number to the other.");
  const areCounterparts =
    ours.count === theirs.count && ours.sort === theirs.sort && ours.bytes > 1 && theirs.bytes > 1;
  const isOtherVector = ours.count > 1 && theirs.count > 1 && ours.sort === theirs.sort && areOutOfStep(ours, theirs);
  if (!(areCounterparts || isOtherVector) || ours.totalBytes === theirs.totalBytes) return undefined;
  const hasRoomForFirst = ours.count > 1 && ours.totalBytes > theirs.totalBytes;
  if (hasRoomForFirst && reachOf(parameter, view) !== "array") return undefined;
  const consequence = "Every element after the first is read from the wrong bytes.";
  return report(describeLanes(ours), describeLanes(theirs), consequence, ours.count > 1 ? "error" : "warning");
}
