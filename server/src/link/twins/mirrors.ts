import type { NamedRecord } from "../../model/types";
import { unqualified } from "../../workspace/view";
import type { Host } from "../side";

const WIDTH_SUFFIX = /(32|64)(_t)?$/;

/** For `heap_64` beside `heap_32`, both of them by address width. A device type with the number in its name has none. */
export function mirrorsOf(twin: NamedRecord, device: NamedRecord, host: Host): Map<number, NamedRecord> | undefined {
  const name = unqualified(twin.name);
  if (!WIDTH_SUFFIX.test(name) || WIDTH_SUFFIX.test(device.name)) return undefined;
  const [wide, narrow] = ["64", "32"].map((width) => host.recordsNamed(name.replace(WIDTH_SUFFIX, `${width}$2`))[0]);
  return wide && narrow
    ? new Map([
        [64, wide],
        [32, narrow],
      ])
    : undefined;
}
