/** An edition of C or C++. */
export interface Standard {
  readonly language: "c" | "cpp";
  /** In full, so that years compare: 1989, 1998, 2011. */
  readonly year: number;
  /** The value of `__STDC_VERSION__` or `__cplusplus`. C89 has none. */
  readonly version: string | undefined;
}

const EDITIONS: readonly (readonly [Standard["language"], number, string | undefined, string])[] = [
  ["c", 1989, undefined, "89 90 1990"],
  ["c", 1994, "199409L", "199409"],
  ["c", 1999, "199901L", "99 9x 1999"],
  ["c", 2011, "201112L", "11 1x 2011"],
  ["c", 2017, "201710L", "17 18 2017 2018"],
  ["c", 2023, "202311L", "23 2x 2y 2024 latest"],
  ["cpp", 1998, "199711L", "98"],
  ["cpp", 2003, "199711L", "03"],
  ["cpp", 2011, "201103L", "11 0x"],
  ["cpp", 2014, "201402L", "14 1y"],
  ["cpp", 2017, "201703L", "17 1z"],
  ["cpp", 2020, "202002L", "20 2a"],
  ["cpp", 2023, "202302L", "23 2b 23preview"],
  ["cpp", 2026, "202400L", "26 2c latest"],
];

/** By the end of its name, such as `11` or `2a`. */
export function standardNumbered(language: Standard["language"], number: string): Standard | undefined {
  const edition = EDITIONS.find(([own, , , numbers]) => own === language && numbers.split(" ").includes(number));
  return edition && { language, year: edition[1], version: edition[2] };
}

/** By the value of `-std=` or `/std:`, such as `gnu++17` or `iso9899:1999`. */
export function standardNamed(name: string): Standard | undefined {
  const [, plus, number = ""] = /^(?:c|gnu|vc|iso9899:)(\+\+)?(\w+)$/.exec(name.toLowerCase()) ?? [];
  return standardNumbered(plus ? "cpp" : "c", number);
}
