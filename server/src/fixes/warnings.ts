import type { Source } from "../model/source";
import { basename } from "../workspace/paths";
import { wordsOf } from "./build-steps";
import type { ProjectSources } from "./project-sources";

/** Builds that stop at a warning. There each warning that is turned on must be known not to be about layout. */

const HARMLESS_WARNING = new RegExp(
  `^(${[
    "no-.*|[lap]|[0-3]|error|fatal-errors|all|extra|pedantic|most",
    "(unused|format|shadow|implicit|strict|switch|return|logical|duplicated|null|pointer|deprecated|suggest)(-.*)?",
    "missing-(prototypes|declarations|braces|include-dirs|noreturn|field-initializers)|old-style-.*",
    "((sign|float|int|enum)-)?conversion|sign-(compare|promo)|float-equal|double-promotion|narrowing",
    "cast-(qual|align)|(maybe-)?uninitialized|init-self|undef|vla|write-strings|redundant-decls|nested-externs",
    "non-virtual-dtor|overloaded-virtual|reorder|parentheses|misleading-indentation|unreachable-code|type-limits",
    "incompatible-pointer-types|declaration-after-statement|array-bounds|empty-body|comment|extra-semi|thread-safety",
  ].join("|")})$`,
);

/** `-Wname` or `-Werror=name`. The name is empty or cut short where the script puts the flag together. */
const WARNING_FLAG = /(?<![\w-])-W(error=)?(?![A-Z]|[ \t]+-)([\w+-]*)/g;
/** MSVC's higher levels and single warnings, and the ways of build tools to ask for more than the usual. */
const MORE_WARNINGS =
  /(?<![\w./])(\/W(4|all|[$%])|[-/]w[1-4e]\d{4})|<WarningLevel>(Level4|EnableAll)|warning_level\W+(3|everything)|\b(enablewarnings|warnings\W+(Extra|Everything))\b|pragma\s+warning\s*\(\s*(default|[1-4]|error)\s*:/;
const ALL_ARE_ERRORS =
  /-Werror(?![=\w-])|[-/]WX\b(?!-)|WARNING_AS_ERROR|<TreatWarningAsError>true|\bwerror\W+true|--werror|\b[Ff]atal(Compile)?[Ww]arnings\b|treat_warnings_as_errors/;
const ONE_IS_AN_ERROR = /(?<![\w./])[-/]we\d{4}|<TreatSpecificWarningsAsErrors>|pragma\s+warning\s*\(\s*error\s*:/;
const WARNS_OF_UNSET_MEMBERS = /-W(error=)?(extra|missing-field-initializers)(?![\w-])/;
const PRAGMA = /pragma\W+((GCC|clang)\s+diagnostic\s+(error|warning)|warning)\b.*/gi;

/** The flags that one file may give to a compiler. */
interface Flags {
  readonly source: Source;
  readonly text: string;
}

/** A file by which an edit to a record may stop the build. */
export function strictFile(project: ProjectSources, addsUnsetMember: boolean): Source | undefined {
  const all = [...flagsOfScripts(project), ...flagsOfPragmas(project)];
  // One file may turn a warning on, and another make errors of all.
  const allAreErrors = all.some(({ text }) => ALL_ARE_ERRORS.test(text));
  const mayComposeError = all.some(({ text }) => /(?<![\w(-])error\b/.test(text));
  const isStrict = ({ text }: Flags): boolean => {
    if (ONE_IS_AN_ERROR.test(text) || (allAreErrors && MORE_WARNINGS.test(text))) return true;
    if (allAreErrors && addsUnsetMember && WARNS_OF_UNSET_MEMBERS.test(text)) return true;
    return Array.from(text.matchAll(WARNING_FLAG)).some(([, error, name = ""]) => {
      const isError = allAreErrors || error !== undefined || (name === "" && mayComposeError);
      return isError && !HARMLESS_WARNING.test(name);
    });
  };
  return all.find(isStrict)?.source;
}

/** The scripts, and the files that they name, such as an included list of flags. */
function flagsOfScripts({ others }: ProjectSources): Flags[] {
  const scripts = new Set([...others.scripts, ...others.withRole("make", "shell", "cmake", "list")]);
  const named = new Set(
    [...scripts].flatMap(({ text }) => wordsOf(text.replaceAll("@", " "))).map((word) => basename(word)),
  );
  named.add("CMakePresets.json");
  const lists = others
    .withRole("data", "program")
    .filter(({ file }) => named.has(basename(file.path)) && !/\.[cm]?[jt]s$/.test(file.path));
  return [...scripts, ...lists].map((source) => ({ source, text: source.text.replace(/^\s*#.*/gm, "") }));
}

function flagsOfPragmas({ all }: ProjectSources): Flags[] {
  return all.flatMap((source) => {
    const pragmas = source.text.match(PRAGMA)?.join("\n");
    return pragmas ? [{ source, text: pragmas.replace(/error\W+-W/g, " -Werror=") }] : [];
  });
}
