import { defineConfig } from "vitest/config";

// These need more than Node, and each has a configuration of its own.
const exclude = ["test/{editor,mesa,package,pocl}/**"];

export default defineConfig({ test: { include: ["test/**/*.test.ts"], exclude, testTimeout: 60_000 } });
