import type { Target } from "../targets/target";

/** Answers to `__has_attribute` and its kind: what gcc and clang both offer. */

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const GNU_ATTRIBUTES = words(`alias aligned alloc_align alloc_size always_inline artificial assume_aligned cleanup cold
  const constructor deprecated destructor error fallthrough flatten format format_arg gnu_inline hot leaf malloc may_alias
  mode ms_struct naked no_instrument_function no_sanitize no_sanitize_address no_sanitize_thread nocommon noinline nonnull
  noreturn nothrow packed pure returns_nonnull returns_twice section sentinel target tls_model transparent_union unavailable
  unused used vector_size visibility warn_unused_result warning weak weakref`);
const CLANG_ATTRIBUTES = words("availability ext_vector_type overloadable");
/** Each with the date of its wording, which code compares with. */
const CPP_ATTRIBUTES = new Map(
  Object.entries({
    deprecated: 201309,
    fallthrough: 201603,
    likely: 201803,
    maybe_unused: 201603,
    nodiscard: 201907,
    noreturn: 200809,
    unlikely: 201803,
  }),
);
const C_ATTRIBUTES = new Map(
  Object.entries({ deprecated: 201904, fallthrough: 201904, maybe_unused: 201904, nodiscard: 202003 }),
);
const NO_UNIQUE_ADDRESS = 201803;
const DECLSPECS = words("align deprecated dllexport dllimport empty_bases noinline noreturn nothrow novtable thread");
const FEATURES = words(
  "c_alignas c_alignof c_atomic c_static_assert cxx_alignas cxx_alignof cxx_constexpr cxx_static_assert",
);
const BUILTIN =
  /^__builtin_(assume_aligned|bswap\d+|clzl*|constant_p|ctzl*|expect|memcpy|offsetof|popcountl*|prefetch|types_compatible_p|choose_expr|trap|unreachable|\w+_overflow)$/;

export function bareAttributeName(name: string): string {
  return name.replace(/^(?:__)?(?:gnu|clang)(?:__)?::/, "").replace(/^__(\w+)__$/, "$1");
}

type FeatureTest = (name: string, target: Target) => boolean | number;

const hasGnuAttribute: FeatureTest = (name, target) =>
  GNU_ATTRIBUTES.has(name) ||
  (CLANG_ATTRIBUTES.has(name) &&
    ("__clang__" in target.macros || (target.side === "device" && target.dialect !== "cuda")));

const inBrackets =
  (dates: ReadonlyMap<string, number>): FeatureTest =>
  (name, target) =>
    name.includes("gnu") ? hasGnuAttribute(bareAttributeName(name), target) : (dates.get(bareAttributeName(name)) ?? 0);

const hasCppAttribute: FeatureTest = (name, target) => {
  const noUniqueAddress = target.family === "microsoft" ? "msvc::no_unique_address" : "no_unique_address";
  return bareAttributeName(name) === noUniqueAddress ? NO_UNIQUE_ADDRESS : inBrackets(CPP_ATTRIBUTES)(name, target);
};

export const FEATURE_TESTS: ReadonlyMap<string, FeatureTest> = new Map<string, FeatureTest>([
  ["__has_attribute", (name, target) => hasGnuAttribute(bareAttributeName(name), target)],
  ["__has_c_attribute", inBrackets(C_ATTRIBUTES)],
  ["__has_cpp_attribute", hasCppAttribute],
  ["__has_declspec_attribute", (name, target) => target.family === "microsoft" && DECLSPECS.has(name)],
  ["__has_builtin", (name) => BUILTIN.test(name)],
  ["__has_feature", (name) => FEATURES.has(name)],
  ["__has_extension", (name) => FEATURES.has(name)],
  ["__has_warning", () => false],
]);
