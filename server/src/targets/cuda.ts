import type { Target } from "./target";

export const cudaTargets: readonly Target[] = [];
