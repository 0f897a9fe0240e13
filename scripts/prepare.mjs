// Builds the package when npm installs it from a clone or from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// For `npm install --global GIT-URL`, which pre-commit runs too, npm leaves out the tools that the build needs.
if (!existsSync("node_modules/esbuild")) {
  const args = ["ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ["ignore", 2, 2] });
}
await import("./build.mjs");
