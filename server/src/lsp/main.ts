/** The entry of the language server, which speaks over standard input and output. */
import v8 from "node:v8";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server";

// Left alone, V8 lets the garbage of edits grow to four times what is live before it collects.
v8.setFlagsFromString("--heap-growing-percent=150");
// The tokens of an edited file live until the next edit. With room for them, they die young and cost little.
v8.setFlagsFromString("--min-semi-space-size=32 --max-semi-space-size=32");
// V8 would collect as soon as a check has ended, which is just when the next hover comes.
v8.setFlagsFromString("--no-minor-gc-task --no-incremental-marking-task --expose-gc");

serve(createConnection(process.stdin, process.stdout));
