/** What a property function gives. */
export type Value = string | number | boolean | readonly string[];

/** A method or property of .NET's `String`. Undefined for one that is not known, or that would throw. */
export function stringMember(text: string, member: string, args: readonly string[]): Value | undefined {
  const [first = "", second] = args;
  const isComparison = second === undefined || /Ordinal|Culture/.test(second);
  const fold = (each: string): string => (/IgnoreCase$/.test(second ?? "") ? each.toLowerCase() : each);
  const isTrimmed = (character: string): boolean =>
    args.length > 0 ? args.join("").includes(character) : /\s/.test(character);
  const start = (): number =>
    Math.max(
      0,
      text.split("").findIndex((each) => !isTrimmed(each)),
    );
  const end = (): number => text.split("").findLastIndex((each) => !isTrimmed(each)) + 1;
  switch (member.toLowerCase()) {
    case "length":
      return text.length;
    case "tostring":
      return text;
    case "tolower":
    case "tolowerinvariant":
      return text.toLowerCase();
    case "toupper":
    case "toupperinvariant":
      return text.toUpperCase();
    case "trim":
      return text.slice(start(), end());
    case "trimstart":
      return end() === 0 ? "" : text.slice(start());
    case "trimend":
      return text.slice(0, end());
    case "equals":
      return fold(text) === fold(first);
    case "contains":
      return fold(text).includes(fold(first));
    case "startswith":
      return fold(text).startsWith(fold(first));
    case "endswith":
      return fold(text).endsWith(fold(first));
    case "indexof":
      return isComparison ? fold(text).indexOf(fold(first)) : undefined;
    case "lastindexof":
      return isComparison ? fold(text).lastIndexOf(fold(first)) : undefined;
    case "replace":
      return args.length === 2 && first && text.length * (second ?? "").length < 1e7
        ? text.split(first).join(second)
        : undefined;
    case "split":
      return args.length === 1 && first.length === 1 ? text.split(first) : undefined;
    case "substring": {
      const from = Number(first);
      const to = second === undefined ? text.length : from + Number(second);
      return from >= 0 && from <= to && to <= text.length ? text.slice(from, to) : undefined;
    }
    default:
      return undefined;
  }
}
