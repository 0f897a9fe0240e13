import { expect, test } from "vitest";
import { groupLabel } from "../../server/src/display/target-groups";

const DEFAULTS = "x86_64-linux x86_64-windows aarch64-linux aarch64-macos";

test.each([
  ["64-bit hosts", DEFAULTS, "i386-linux opencl64"],
  ["32-bit hosts", "i386-linux wasm32", DEFAULTS],
  ["Linux and macOS", "x86_64-linux aarch64-linux aarch64-macos", DEFAULTS],
  ["64-bit Linux", "x86_64-linux aarch64-linux", `${DEFAULTS} i386-linux`],
  ["x86_64-windows", "x86_64-windows", DEFAULTS],
  ["x86_64-linux and aarch64-macos", "x86_64-linux aarch64-macos", DEFAULTS],
  ["3 hosts", "x86_64-linux x86_64-windows aarch64-macos", DEFAULTS],
  ["Linux and cuda-linux", "x86_64-linux aarch64-linux cuda-linux", `${DEFAULTS} cuda-windows`],
  ["dotnet-x64 and dotnet-arm64@8", "dotnet-x64 dotnet-arm64@8", "marshal-x64"],
])("'%s' stands for %s among %s", (label, targets, among) => {
  expect(groupLabel(targets.split(" "), among.split(" "))).toBe(label);
});
