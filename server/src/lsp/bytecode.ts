import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

/**
 * Runs a bundle that lies beside this one, with the V8 bytecode that the build saved for it. Another version of Node
 * rejects that, and so does one in which a V8 flag has been set; the source is then compiled as usual.
 */
export function runWithBytecode(name: string): Script {
  const [bundle, bytecode] = [path.join(__dirname, `${name}.js`), path.join(__dirname, `${name}.bytecode`)];
  const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(bundle, "utf8")}\n})`, {
    filename: bundle,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
  script.runInThisContext()(require, bundle, __dirname);
  return script;
}
