// Projects that grow in one direction. In each, a host shares records with a kernel or a library.

const members = (count, prefix = "m") =>
  Array.from({ length: count }, (_, index) => [index % 2 ? "float" : "int", prefix + index]);

function inC(records) {
  const body = (fields) => fields.map(([type, name]) => `  ${type} ${name};\n`).join("");
  return records.map(({ name, fields }) => `typedef struct {\n${body(fields)}} ${name};\n`).join("");
}

function inCSharp(records) {
  const body = (fields) => fields.map(([type, name]) => `  public ${type} ${name};\n`).join("");
  return records.map(({ name, fields }) => `public struct ${name} {\n${body(fields)}}\n`).join("");
}

const each = (names, text) => names.map(text).join("");

function withOpenCL(extension) {
  const launch = (name) => `void run_${name}(cl_program program, cl_command_queue queue, cl_mem buffer, ${name} *data) {
  cl_kernel kernel = clCreateKernel(program, "use_${name}", 0);
  clEnqueueWriteBuffer(queue, buffer, 1, 0, sizeof(${name}), data, 0, 0, 0);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
}\n`;
  return (file, records, crossing) => ({
    [`${file}.${extension}`]: `#include <CL/cl.h>\nconst char *path = "${file}.cl";\n${inC(records)}${each(crossing, launch)}`,
    [`${file}.cl`]:
      inC(records) + each(crossing, (name) => `kernel void use_${name}(global ${name} *all) { all[0] = all[1]; }\n`),
  });
}

/** CUDA's two passes agree on `long`, so there it takes a macro to make them part. */
const inCuda = (records) =>
  `#ifdef __CUDA_ARCH__\n#define WORD int\n#else\n#define WORD long long\n#endif\n${inC(records).replaceAll(" long ", " WORD ")}`;

/** Each gives the files for some records, of which those named cross the boundary. */
export const LANGUAGES = {
  C: withOpenCL("c"),
  "C++": withOpenCL("cpp"),
  CUDA: (file, records, crossing) => ({
    [`${file}.h`]: inCuda(records) + each(crossing, (name) => `void run_${name}(${name} *all);\n`),
    [`${file}.cu`]: `#include "${file}.h"\n${each(
      crossing,
      (name) => `__global__ void use_${name}(${name} *all) { all[0] = all[1]; }
void run_${name}(${name} *all) { use_${name}<<<1, 1>>>(all); }\n`,
    )}`,
    [`${file}_main.cpp`]: `#include "${file}.h"\n${each(crossing, (name) => `void call(${name} *all) { run_${name}(all); }\n`)}`,
  }),
  "C#": (file, records, crossing) => ({
    [`${file}.h`]: inC(records) + each(crossing, (name) => `void use_${name}(${name} *all);\n`),
    [`${file}.cs`]: `using System.Runtime.InteropServices;\n${inCSharp(records)}static partial class Native {\n${each(
      crossing,
      (name) => `  [DllImport("library")] static extern void use_${name}(ref ${name} all);\n`,
    )}}\n`,
  }),
};

const CHAINS = 10;

/** The smaller size that is measured, and the project of a size. */
export const DIRECTIONS = {
  files: {
    size: 100,
    project(size, write) {
      const files = {};
      for (let index = 0; index < size; index++) {
        const name = `Part${index}`;
        Object.assign(files, write(`part${index}`, [{ name, fields: members(4, `p${index}_`) }], [name]));
      }
      return files;
    },
  },
  types: {
    size: 200,
    project(size, write) {
      const names = Array.from({ length: size }, (_, index) => `Type${index}`);
      return write(
        "types",
        names.map((name) => ({ name, fields: members(4, `${name}_`) })),
        names,
      );
    },
  },
  mismatches: {
    size: 30,
    project(size, write) {
      const names = Array.from({ length: size }, (_, index) => `Odd${index}`);
      const records = names.map((name) => ({ name, fields: [["long", "count"], ...members(3, `${name}_`)] }));
      return write("odd", records, names);
    },
  },
  members: {
    size: 2000,
    project: (size, write) => write("wide", [{ name: "Wide", fields: members(size) }], ["Wide"]),
  },
  nesting: {
    size: 12,
    project(size, write) {
      const chains = Array.from({ length: CHAINS }, (_, chain) =>
        Array.from({ length: size }, (_, level) => ({
          name: `Level${chain}_${level}`,
          fields: [...members(4), ...(level > 0 ? [[`Level${chain}_${level - 1}`, "inner"]] : [])],
        })),
      );
      return write(
        "deep",
        chains.flat(),
        chains.map((chain) => chain.at(-1).name),
      );
    },
  },
};
