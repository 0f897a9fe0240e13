import { expect, test } from "vitest";
import { sizes } from "../support/project";

const lengthOf = (header, expression, options) =>
  sizes(`#include <${header}>\nstruct S { char c[${expression}]; };`, options).S;

// Each value is clang 19's, with glibc's and libstdc++'s headers.
test.each([
  ["float.h", "LDBL_DIG", "x86_64-linux", 18],
  ["float.h", "LDBL_DIG", "ppc64le-linux", 31],
  ["float.h", "LDBL_DIG", "aarch64-macos", 15],
  ["float.h", "LDBL_MAX_10_EXP", "aarch64-linux", 4932],
  ["float.h", "-LDBL_MIN_10_EXP", "ppc64le-linux", 291],
  ["float.h", "FLT_DIG - FLT_MIN_10_EXP + FLT_MAX_10_EXP", "x86_64-linux", 81],
  ["wchar.h", "WCHAR_MAX - WCHAR_MIN", "x86_64-windows", 65535],
  ["stdint.h", "1 + (WCHAR_MIN < 0)", "x86_64-linux", 2],
  ["limits.h", "HOST_NAME_MAX", "x86_64-linux", 64],
  ["sys/param.h", "MAXPATHLEN + MAXHOSTNAMELEN", "x86_64-linux", 4160],
  ["dirent.h", "NAME_MAX", "x86_64-linux", 255],
])("<%s> gives %s on %s", (header, expression, target, length) =>
  expect(lengthOf(header, expression, { target })).toBe(`${length}/1`),
);

test.each([
  ["sizeof(std::remove_pointer_t<short *const volatile>)", 2],
  ["sizeof(std::remove_all_extents_t<short[][4]>)", 2],
  ["std::disjunction<std::false_type, std::integral_constant<int, 7>, int>::value", 7],
  ["std::conjunction<std::true_type, std::integral_constant<int, 7>>::value", 7],
  ["std::conjunction_v<> + 2 * std::disjunction_v<> + 4 * std::conjunction_v<std::true_type, std::false_type>", 1],
])("<type_traits> gives %s", (expression, length) =>
  expect(lengthOf("type_traits", expression, { file: "a.cpp" })).toBe(`${length}/1`),
);
