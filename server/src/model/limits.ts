import { Unresolved } from "./certainty";

/** Input past one of these gets a refusal that names it. docs/limits.md lists them for users. */
export const LIMITS = {
  fileBytes: 64 * 1024 * 1024,
  includeDepth: 200,
  includesPerView: 200_000,
  /** Tokens made while one macro call in the source is expanded. */
  expansionTokens: 4_000_000,
  /** The same for all the calls in one file. */
  expansionTokensPerFile: 8_000_000,
  /** Tokens and directives of a file with all that it includes, but for the text that is stepped over. */
  tokensPerView: 5_000_000,
  /** Of a function body, an initialiser or a string that has to be opened. */
  blockCharacters: 2_000_000,
  /** Of a token that `#` or `##` makes. */
  tokenCharacters: 1_000_000,
  /** Those that were tested on the way to one branch of a conditional. */
  undefinedMacros: 2048,
  /** Brackets, macro calls within arguments, and types or constants that are defined by way of others. */
  nesting: 256,
  /** Tokens of one declaration, outside its braces, bounds and initialisers. */
  declarationTokens: 20_000,
  /** Tokens of a C# member whose code has to be read. */
  memberTokens: 100_000,
  /** Instances of one template in one view, arguments of one instance, and base classes of one class at any remove. */
  instances: 4096,
  /** Statements run for one call of a `constexpr` function. */
  constexprSteps: 20_000,
  /** Calls in one view that pass that limit. Each is slow to refuse, so only short calls are run after these. */
  constexprOverruns: 8,
} as const;

/** The refusal at a limit that takes long to reach, so that the work is not tried again. */
export class TooCostly extends Unresolved {}
