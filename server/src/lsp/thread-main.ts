import { runWithBytecode } from "./bytecode";

export const script = runWithBytecode("engine");
