import * as v from "valibot";

/** The configuration's `functions`: what a host's own functions do, where structlens cannot see that for itself. */

const described = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(schema, v.description(description));

const POSITION = "it must be the position of an argument, from 0";
const position = v.pipe(v.number(POSITION), v.integer(POSITION), v.minValue(0, POSITION));
const input = v.union([position, v.literal("this")], `${POSITION}, or "this"`);
const output = v.optional(v.union([position, v.picklist(["this", "result"])], `${POSITION}, "this" or "result"`));
const kernel = described(input, 'The argument that is the kernel or its name, or "this".');

const makesKernel = v.strictObject({
  name: described(
    v.union([position, v.pipe(v.string(), v.regex(/^\w+$/))], `${POSITION}, or a kernel's name`),
    "The argument that is the kernel's name, or the name itself.",
  ),
  kernel: described(output, 'Where the kernel goes: an argument, "this" or, by default, "result".'),
});

const index = described(position, "The argument that is the parameter's index.");
const setsArgument = v.union(
  [
    v.strictObject({ kernel, index, value: described(position, "The argument that is the value itself.") }),
    v.strictObject({
      kernel,
      index,
      address: described(position, "The argument that points to the value."),
      size: described(v.optional(position), "The argument that is the value's size in bytes."),
    }),
  ],
  'it must have "kernel", "index", and either "value" or "address" with an optional "size"',
);

const setsArguments = v.strictObject({
  kernel,
  from: described(position, "The first of the arguments that go to the kernel, in order."),
});

const uploadsBuffer = v.strictObject({
  data: described(position, "The argument that is the host's data, or points to it."),
  size: described(v.optional(position), "The argument that is its size in bytes."),
  buffer: described(output, 'The buffer that is filled: an argument, "this" or, by default, "result".'),
});

export const DECLARED_FUNCTION = v.strictObject({
  name: described(
    v.pipe(v.string(), v.regex(/^(\w+(::|\.))*[A-Za-z_]\w*$/, "it must be a name such as make, Gpu::make or Gpu.Make")),
    "A function, a method or a constructor, with its class if that is needed to tell it from others.",
  ),
  argumentCount: described(v.optional(position), "Only the calls with this many arguments are meant."),
  api: described(v.optional(v.picklist(["opencl", "cuda"])), "Whose kernels it deals with; by default any."),
  makesKernel: described(v.optional(makesKernel), "It makes a kernel from a name."),
  setsArgument: described(v.optional(setsArgument), "It sets one argument of a kernel."),
  setsArguments: described(v.optional(setsArguments), "It gives a kernel all its arguments."),
  uploadsBuffer: described(v.optional(uploadsBuffer), "It copies the host's data into a buffer."),
});

export type DeclaredFunction = v.InferOutput<typeof DECLARED_FUNCTION>;

export const EFFECTS = ["makesKernel", "setsArgument", "setsArguments", "uploadsBuffer"] as const;

/** A declared function's own name, and the class or the namespace that is written just before it. */
export function partsOfName({ name }: DeclaredFunction): { word: string; owner: string | undefined } {
  const parts = name.split(/::|\./);
  return { word: parts.at(-1) ?? name, owner: parts.at(-2) };
}
