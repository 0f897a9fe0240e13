const SCALARS = ["int", "float", "unsigned char", "double", "short", "unsigned", "char"];
const CROSSING_RECORDS = 20;

/** A header of records, prototypes and inline functions, with a host and a kernel file that share twenty of its types. */
export function largeProject(lineCount, hasFunctions = true) {
  const lines = [
    "#ifndef TYPES_H",
    "#define TYPES_H",
    "#ifndef __OPENCL_VERSION__",
    "#include <stddef.h>",
    "#include <stdint.h>",
    "#endif",
  ];
  let count = 0;
  for (; lines.length < lineCount - 1; count++) {
    const name = `record${count}`;
    const members = Array.from({ length: 6 }, (_, index) => {
      const type =
        index === 3 && count % 4 !== 0 ? `record${count - 1}_t` : SCALARS[(count + index * 3) % SCALARS.length];
      return `  ${type} member${index}${index === 4 ? `[${2 + (count % 7)}]` : ""};`;
    });
    const functions = [
      `int ${name}_load(${name}_t *into, int flags);`,
      `static inline int ${name}_sum(const ${name}_t *from) {`,
      "  return (int)(from->member0 + from->member1 * from->member2);",
      "}",
    ];
    const record = [`/* Record ${count}. */`, `typedef struct ${name} {`, ...members, `} ${name}_t;`];
    lines.push(...record, ...(hasFunctions ? functions : []), "");
  }
  const crossing = Array.from(
    { length: CROSSING_RECORDS },
    (_, index) => `record${Math.floor((index * count) / CROSSING_RECORDS)}_t`,
  );
  const kernels = crossing.map(
    (type, index) => `kernel void step${index}(global ${type} *all) { all[get_global_id(0)].member0 = 0; }`,
  );
  return {
    "types.h": [...lines, "#endif", ""].join("\n"),
    "steps.cl": ['#include "types.h"', ...kernels, ""].join("\n"),
    "host.c": [
      '#include "types.h"',
      'const char *program = "steps.cl";',
      ...crossing.map((type, index) => `${type} *all${index};`),
      "",
    ].join("\n"),
  };
}
