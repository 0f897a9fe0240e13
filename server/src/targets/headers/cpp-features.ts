/** The feature-test macros of C++, which follow the standard that a file is compiled under. */

/** For each standard, the language's macros that it adds or raises, without `__cpp_`. */
const LANGUAGE: Readonly<Record<number, string>> = {
  201103: `alias_templates=200704 attributes=200809 binary_literals=201304 constexpr=200704 decltype=200707
    delegating_constructors=200604 hex_float=201603 inheriting_constructors=201511
    initializer_lists=200806 lambdas=200907 nsdmi=200809 range_based_for=200907 raw_strings=200710
    ref_qualifiers=200710 rvalue_references=200610 static_assert=200410 threadsafe_static_init=200806
    unicode_characters=200704 unicode_literals=200710 user_defined_literals=200809
    variadic_templates=200704`,
  201402: `aggregate_nsdmi=201304 constexpr=201304 decltype_auto=201304 digit_separators=201309
    generic_lambdas=201304 init_captures=201304 return_type_deduction=201304 sized_deallocation=201309
    variable_templates=201304`,
  201703: `aggregate_bases=201603 aligned_new=201606 capture_star_this=201603 constexpr=201603
    deduction_guides=201703 enumerator_attributes=201411 fold_expressions=201603
    guaranteed_copy_elision=201606 if_constexpr=201606 inline_variables=201606
    namespace_attributes=201411 nested_namespace_definitions=201411 noexcept_function_type=201510
    nontype_template_args=201411 nontype_template_parameter_auto=201606 range_based_for=201603
    static_assert=201411 structured_bindings=201606 template_auto=201606 template_template_args=201611
    unicode_characters=201411 variadic_using=201611`,
  202002: `aggregate_paren_init=201902 char8_t=201811 concepts=202002 conditional_explicit=201806 consteval=201811
    constexpr=202002 constexpr_dynamic_alloc=201907 constexpr_in_decltype=201711 constinit=201907
    deduction_guides=201907 designated_initializers=201707 generic_lambdas=201707 impl_coroutine=201902
    impl_destroying_delete=201806 impl_three_way_comparison=201907 init_captures=201803
    nontype_template_args=201911 nontype_template_parameter_class=201806 using_enum=201907`,
};

/** For each header, its macros that the three libraries share, without `__cpp_lib_`, by standard. */
const LIBRARY: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  any: { 201703: "any=201606" },
  array: { 202002: "to_array=201907" },
  atomic: { 201703: "atomic_is_always_lock_free=201603" },
  bit: { 202002: "bit_cast=201806 bitops=201907 endian=201907 int_pow2=202002" },
  concepts: { 202002: "concepts=202002" },
  cstddef: { 201703: "byte=201603" },
  filesystem: { 201703: "filesystem=201703" },
  memory: { 201402: "make_unique=201304" },
  new: { 201703: "launder=201606" },
  optional: { 201703: "optional=201606" },
  span: { 202002: "span=202002" },
  string_view: { 201703: "string_view=201803" },
  type_traits: {
    201402: "is_final=201402 transformation_trait_aliases=201304",
    201703:
      "bool_constant=201505 is_invocable=201703 logical_traits=201510 type_trait_variable_templates=201510 void_t=201411",
    202002: "is_constant_evaluated=201811 remove_cvref=201711 type_identity=201806",
  },
  utility: { 201402: "integer_sequence=201304" },
  variant: { 201703: "variant=202102" },
};

function definitions(prefix: string, byStandard: Readonly<Record<number, string>>): string {
  const blocks = Object.entries(byStandard).map(([standard, list]) => {
    const lines = list.split(/\s+/).map((each) => `#define ${prefix}${each.replace("=", " ")}L\n`);
    return `#if __cplusplus >= ${standard}L || _MSVC_LANG >= ${standard}L\n${lines.join("")}#endif\n`;
  });
  return blocks.join("");
}

/** What a C++ compiler defines once it knows the standard. */
export const cppPrelude = `${definitions("__cpp_", LANGUAGE)}
#if defined(__GNUG__) && __cplusplus >= 201103L
#define __GXX_EXPERIMENTAL_CXX0X__ 1
#endif
`;

export const languageFeatureNames: readonly string[] = Object.values(LANGUAGE).flatMap((list) =>
  list.split(/\s+/).map((each) => `__cpp_${each.replace(/=.*/, "")}`),
);

/** The feature-test macros that a header of the C++ library defines. */
export function libraryFeaturesOf(header: string): string {
  const tables = header === "version" ? Object.values(LIBRARY) : [LIBRARY[header] ?? {}];
  return tables.map((table) => definitions("__cpp_lib_", table)).join("");
}
