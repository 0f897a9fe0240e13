import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["test/pocl/*.test.ts"], testTimeout: 180_000 } });
