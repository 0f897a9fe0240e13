/** The names for which gcc 12 and clang 19 answer yes to a feature test. Those of Objective-C and Swift are left out. */

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** Attributes of both compilers. */
export const COMMON_ATTRIBUTES = words(`alias aligned alloc_align alloc_size always_inline artificial assume_aligned
  cdecl cleanup cold common const constructor deprecated destructor error fallthrough fastcall flatten format
  format_arg gnu_inline hot ifunc leaf malloc may_alias mode ms_abi ms_struct naked no_address_safety_analysis
  no_instrument_function no_profile_instrument_function no_sanitize no_sanitize_address no_sanitize_thread
  no_split_stack no_stack_protector nocommon noinline nonnull noreturn nothrow packed patchable_function_entry pure
  regparm retain returns_nonnull returns_twice section sentinel stdcall sysv_abi target target_clones thiscall
  tls_model transparent_union unavailable uninitialized unused used vector_size visibility warn_unused
  warn_unused_result warning weak weakref zero_call_used_regs`);

/** Attributes that only x86 has. */
export const X86_ATTRIBUTES = words(`callee_pop_aggregate_return cf_check fentry_name fentry_section
  force_align_arg_pointer function_return indirect_branch indirect_return ms_hook_prologue
  no_caller_saved_registers nocf_check nodirect_extern_access sseregparm`);

/** Attributes of gcc alone. */
export const GCC_ATTRIBUTES = words(`access copy designated_init externally_visible gcc_struct interrupt maybe_unused
  no_icf no_reorder no_sanitize_coverage no_sanitize_undefined no_stack_limit noclone nodiscard noinit noipa nonstring
  noplt objc_nullability objc_root_class optimize persistent scalar_storage_order signed_bool_precision simd
  stack_protect symver tainted_args transaction_callable transaction_may_cancel_outer transaction_pure
  transaction_safe transaction_safe_dynamic transaction_unsafe transaction_wrap vector_mask volatile
  warn_if_not_aligned`);
/** Those that gcc adds in C++. */
export const GCC_CPP_ATTRIBUTES = words("abi_tag init_priority likely no_unique_address unlikely");

/** Attributes of clang alone. */
export const CLANG_ATTRIBUTES = words(`aarch64_sve_pcs aarch64_vector_pcs abi_tag acquire_capability acquire_handle
  acquire_shared_capability acquired_after acquired_before address_space align_value allocating always_destroy
  amdgpu_flat_work_group_size amdgpu_kernel amdgpu_max_num_work_groups amdgpu_num_sgpr amdgpu_num_vgpr
  amdgpu_waves_per_eu analyzer_noreturn annotate argument_with_type_tag arm_sve_vector_bits assert_capability
  assert_exclusive_lock assert_shared_capability assert_shared_lock assume availability
  available_only_in_default_eval_method blocking blocks bounded btf_decl_tag btf_type_tag callable_when callback
  called_once capability carries_dependency cfi_canonical_jump_table clang_builtin_alias clspv_libclc_builtin
  code_align constant consumable consumable_auto_cast_state consumable_set_state_on_read convergent
  coro_disable_lifetimebound coro_lifetimebound coro_only_destroy_when_complete coro_return_type coro_wrapper
  counted_by counted_by_or_null cpu_dispatch cpu_specific cudart_builtin device device_builtin
  device_builtin_surface_type device_builtin_texture_type diagnose_as_builtin diagnose_if
  disable_sanitizer_instrumentation disable_tail_calls enable_if enforce_read_only_placement enforce_tcb
  enforce_tcb_leaf enum_extensibility exclude_from_explicit_instantiation exclusive_lock_function
  exclusive_locks_required exclusive_trylock_function ext_vector_type external_source_symbol flag_enum global
  guarded_by guarded_var host ibaction iboutlet iboutletcollection init_priority intel_ocl_bicc
  intel_reqd_sub_group_size internal_linkage kernel launch_bounds lifetimebound loader_uninitialized lock_returned
  lockable locks_excluded lto_visibility_public m68k_rtd managed matrix_type maybe_undef mig_server_routine
  min_vector_width minsize musttail neon_polyvector_type neon_vector_type no_builtin no_destroy no_randomize_layout
  no_sanitize_memory no_speculative_load_hardening no_thread_safety_analysis nodebug noderef noduplicate noescape
  nomerge nonallocating nonblocking nosvm not_tail_called nouwtable nv_weak opencl_constant opencl_generic
  opencl_global opencl_global_device opencl_global_host opencl_local opencl_private opencl_unroll_hint optnone
  overloadable ownership_holds ownership_returns ownership_takes param_typestate pascal pass_dynamic_object_size
  pass_object_size pcs pointer_with_type_tag preferred_name preferred_type preserve_all preserve_most preserve_none
  pt_guarded_by pt_guarded_var ptrauth_vtable_pointer randomize_layout regcall reinitializes release_capability
  release_generic_capability release_handle release_shared_capability reqd_work_group_size
  require_constant_initialization requires_capability requires_shared_capability return_typestate
  riscv_rvv_vector_bits scoped_lockable selectany set_typestate shared shared_capability shared_lock_function
  shared_locks_required shared_trylock_function sized_by sized_by_or_null speculative_load_hardening standalone_debug
  suppress sycl_kernel sycl_special_class target_version test_typestate trivial_abi try_acquire_capability
  try_acquire_shared_capability type_tag_for_datatype type_visibility unlock_function unsafe_buffer_usage use_handle
  using_if_exists vec_type_hint vecreturn vectorcall weak_import work_group_size_hint xray_always_instrument
  xray_log_args xray_never_instrument`);

/** For `__has_feature`, in C and in C++. */
export const COMMON_FEATURES = words(`assume_nonnull attribute_analyzer_noreturn attribute_availability
  attribute_availability_app_extension attribute_availability_driverkit attribute_availability_in_templates
  attribute_availability_tvos attribute_availability_watchos attribute_availability_with_message
  attribute_availability_with_replacement attribute_availability_with_strict attribute_cf_consumed
  attribute_cf_returns_not_retained attribute_cf_returns_on_parameters attribute_cf_returns_retained
  attribute_deprecated_with_message attribute_deprecated_with_replacement attribute_ext_vector_type
  attribute_ns_consumed attribute_ns_consumes_self attribute_ns_returns_not_retained attribute_ns_returns_retained
  attribute_overloadable attribute_unavailable_with_message attribute_unused_on_fields c_thread_safety_attributes
  enumerator_attributes nullability nullability_nullable_result nullability_on_arrays nullability_on_classes
  ownership_holds ownership_returns ownership_takes pragma_stdc_cx_limited_range tls`);

/** Features of C, which are extensions in C++. */
export const C_FEATURES = words(`c_alignas c_alignof c_atomic c_generic_selections c_static_assert c_thread_local`);

/** Features of C++17. */
export const CPP_FEATURES = words(`cxx_access_control_sfinae cxx_aggregate_nsdmi cxx_alias_templates cxx_alignas
  cxx_alignof cxx_atomic cxx_attributes cxx_auto_type cxx_binary_literals cxx_constexpr cxx_constexpr_string_builtins
  cxx_contextual_conversions cxx_decltype cxx_decltype_auto cxx_decltype_incomplete_return_types
  cxx_default_function_template_args cxx_defaulted_functions cxx_delegating_constructors cxx_deleted_functions
  cxx_exceptions cxx_explicit_conversions cxx_generalized_initializers cxx_generic_lambdas cxx_implicit_moves
  cxx_inheriting_constructors cxx_init_captures cxx_inline_namespaces cxx_lambdas cxx_local_type_template_args
  cxx_noexcept cxx_nonstatic_member_init cxx_nullptr cxx_override_control cxx_range_for cxx_raw_string_literals
  cxx_reference_qualified_functions cxx_relaxed_constexpr cxx_return_type_deduction cxx_rtti cxx_rvalue_references
  cxx_static_assert cxx_strong_enums cxx_thread_local cxx_trailing_return cxx_unicode_literals cxx_unrestricted_unions
  cxx_user_literals cxx_variable_templates cxx_variadic_templates has_nothrow_assign has_nothrow_constructor
  has_nothrow_copy has_trivial_assign has_trivial_constructor has_trivial_copy has_trivial_destructor
  has_virtual_destructor is_abstract is_base_of is_class is_constructible is_convertible_to is_empty is_enum is_final
  is_literal is_pod is_polymorphic is_standard_layout is_trivial is_trivially_assignable is_trivially_constructible
  is_trivially_copyable is_union underlying_type`);

/** What `__has_extension` adds in both languages. */
export const EXTENSIONS = words(`c_attributes c_generic_selection_with_controlling_type cxx_fixed_enum gnu_asm
  gnu_asm_goto_with_outputs gnu_asm_goto_with_outputs_full matrix_types_scalar_division overloadable_unmarked
  pragma_clang_attribute_namespaces statement_attributes_with_gnu_syntax`);

/** Built-in functions of both compilers. Each has thousands more, which vary with the processor. */
export const COMMON_BUILTIN =
  /^__builtin_((clz|ctz|clrsb|ffs|parity|popcount)l{0,2}|bswap(16|32|64)|[su]?(add|sub|mul)l{0,2}_overflow|mem(cpy|cmp|move|set|chr)|str(len|cmp|chr)|(inf|nan|huge_val|fabs|sqrt)[fl]?|is(nan|inf|finite)|alloca|assume_aligned|constant_p|convertvector|shufflevector|expect|expect_with_probability|frame_address|return_address|object_size|offsetof|prefetch|trap|unreachable)$/;
export const C_BUILTINS = words("__builtin_choose_expr __builtin_types_compatible_p");
export const CPP_BUILTINS = words(`__builtin_addressof __builtin_bit_cast __builtin_is_constant_evaluated
  __builtin_launder __has_unique_object_representations __is_aggregate __is_same __is_trivially_copyable`);
