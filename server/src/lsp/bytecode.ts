import { isAscii } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

/**
 * Runs a bundle that lies beside this one, with the V8 bytecode that the build saved for one use of it. Another version
 * of Node rejects that, and so does one in which a V8 flag is set; the source is then compiled as usual.
 */
export function runWithBytecode(name: string, use = name): Script {
  const [bundle, bytecode] = [path.join(__dirname, `${name}.js`), path.join(__dirname, `${use}.bytecode`)];
  const parts = [
    Buffer.from("(function (require, __filename, __dirname) {"),
    readFileSync(bundle),
    Buffer.from("\n})"),
  ];
  const source = Buffer.concat(parts);
  // Latin-1 needs no decoding, and Node keeps such a text outside the heap.
  const script = new Script(source.toString(isAscii(source) ? "latin1" : "utf8"), {
    filename: bundle,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
  script.runInThisContext()(require, bundle, __dirname);
  return script;
}
