/** The entry of the language server, which speaks over standard input and output. */
import v8 from "node:v8";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server";

// Left alone, V8 lets the garbage of edits grow to four times what is live before it collects.
v8.setFlagsFromString("--heap-growing-percent=50");

serve(createConnection(process.stdin, process.stdout));
