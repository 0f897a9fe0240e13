import { expect, test } from "vitest";
import { sharedEditor } from "../support/shared-editor";

const editor = await sharedEditor();

test.each([
  [
    "a guard mends an unchecked promotion",
    `__global__ void quads(float *data) { reinterpret_cast<float4 *>(data)[threadIdx.x].x *= 2; }
__global__ void fourths(float *data) { data[4 * threadIdx.x] *= 2; }
void scale(float *data, int count) {
  if (count % 4 == 0) quads<<<1, count / 4>>>(data);
  else fourths<<<1, (count + 3) / 4>>>(data);
}`,
    "$0count % 4",
    "if (count % 4 == 0 && reinterpret_cast<size_t>(data) % 16 == 0)",
  ],
  [
    "rounding mends shared memory that is carved",
    `__global__ void k(int n) {
  extern __shared__ float first[];
  double *second = (double *)(first + n);
  second[0] = first[0];
}`,
    "$0(double *)",
    "(first + (n + (alignof(double) / 4) - 1) / (alignof(double) / 4) * (alignof(double) / 4))",
  ],
])("%s", async (_what, text, place, mended) => {
  await editor.load({ "k.cu": text });
  expect(editor.problems()).toHaveLength(1);
  const [action] = await editor.actions("k.cu", place);
  await editor.apply(action);
  await editor.checked();
  expect(editor.text("k.cu")).toContain(mended);
  expect(editor.problems()).toEqual([]);
});
