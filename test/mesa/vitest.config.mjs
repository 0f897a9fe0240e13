import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["test/mesa/*.test.ts"], testTimeout: 180_000 } });
