/** The keywords of LLVM 11 to 22 that can stand in a list, by the lists that take them. */

/** What a keyword can be, as bits. */
export const Role = {
  /** An attribute of a parameter or a result. */
  parameter: 1,
  /** An attribute of a function or a call. */
  function: 2,
  /** An attribute that names a type. */
  typed: 4,
  /** Linkage, visibility and whatever else stands before a global's kind or a function's convention. */
  linkage: 8,
  convention: 16,
  /** A flag after an opcode. */
  flag: 32,
  fastMath: 64,
  ordering: 128,
  integerPredicate: 256,
  floatPredicate: 512,
  /** An operation of `atomicrmw`. */
  update: 1024,
  /** A constant, or the start of one, that is not an expression. */
  constant: 2048,
} as const;

const typedAttributes = "byref byval elementtype inalloca preallocated sret";

const lists: { readonly [Name in keyof typeof Role]: string } = {
  parameter: `${typedAttributes} align alignstack allocalign allocptr captures dead_on_return dead_on_unwind
    dereferenceable dereferenceable_or_null immarg initializes inreg nest noalias nocapture noext nofpclass nofree
    nonnull noundef range readnone readonly returned signext swiftasync swifterror swiftself writable writeonly zeroext`,
  function: `align alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent coro_elide_safe
    coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable
    inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize mustprogress naked nobuiltin
    nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge
    nonlazybind nooutline noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind
    null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine readnone readonly
    returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable
    vscale_range willreturn writeonly`,
  typed: typedAttributes,
  linkage: `appending available_externally common default dllexport dllimport dso_local dso_preemptable extern_weak
    external hidden internal linkonce linkonce_odr local_unnamed_addr private protected thread_local unnamed_addr weak
    weak_odr`,
  convention: `aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x1 aarch64_sme_preservemost_from_x2
    aarch64_sve_vector_pcs aarch64_vector_pcs amdgpu_cs amdgpu_cs_chain amdgpu_cs_chain_preserve amdgpu_es amdgpu_gfx
    amdgpu_gfx_whole_wave amdgpu_gs amdgpu_hs amdgpu_kernel amdgpu_ls amdgpu_ps amdgpu_vs anyregcc arm_aapcs_vfpcc
    arm_aapcscc arm_apcscc avr_intrcc avr_signalcc cc ccc cfguard_checkcc cheriot_compartmentcallcc
    cheriot_compartmentcalleecc cheriot_librarycallcc coldcc cxx_fast_tlscc fastcc ghccc graalcc hhvm_ccc hhvmcc
    intel_ocl_bicc m68k_rtdcc msp430_intrcc preserve_allcc preserve_mostcc preserve_nonecc ptx_device ptx_kernel
    riscv_vector_cc riscv_vls_cc spir_func spir_kernel swiftcc swifttailcc tailcc webkit_jscc win64cc x86_64_sysvcc
    x86_fastcallcc x86_intrcc x86_regcallcc x86_stdcallcc x86_thiscallcc x86_vectorcallcc`,
  flag: "disjoint exact inbounds nneg nsw nusw nuw samesign",
  fastMath: "afn arcp contract fast ninf nnan nsz reassoc",
  ordering: "acq_rel acquire monotonic release seq_cst unordered",
  integerPredicate: "eq ne sge sgt sle slt uge ugt ule ult",
  floatPredicate: "false oeq oge ogt ole olt one ord true ueq uge ugt ule ult une uno",
  update: `add and fadd fmax fmaximum fmin fminimum fsub max min nand or sub udec_wrap uinc_wrap umax umin usub_cond
    usub_sat xchg xor`,
  constant:
    "asm blockaddress dso_local_equivalent false no_cfi none null poison ptrauth splat true undef zeroinitializer",
};

const roles = new Map<string, number>();
for (const [role, list] of Object.entries(lists)) {
  for (const word of list.split(/\s+/)) roles.set(word, (roles.get(word) ?? 0) | Role[role as keyof typeof Role]);
}

/** The {@link Role} bits of a word. A convention may also be a number, as in `cc10`. */
export function rolesOf(text: string): number {
  return roles.get(text) ?? (/^cc\d+$/.test(text) ? Role.convention : 0);
}
