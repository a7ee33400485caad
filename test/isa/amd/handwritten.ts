/** A small kernel with every kind of relocation that compilers emit, and no metadata note. */
export const HANDWRITTEN = `
.text
  s_nop 0
.globl k
.protected k
.p2align 8
.type k,@function
k:
  s_getpc_b64 s[0:1]
  s_add_u32 s0, s0, table@rel32@lo+4
  s_addc_u32 s1, s1, table@rel32@hi+12
  s_getpc_b64 s[2:3]
  s_add_u32 s2, s2, counter@gotpcrel32@lo+4
  s_addc_u32 s3, s3, counter@gotpcrel32@hi+12
  s_branch far
loop:
again:
  s_cbranch_scc0 loop
  s_cbranch_scc1 .Lend
  s_branch k
  s_call_b64 s[4:5], .Lend
  s_subvector_loop_begin s0, .Lend
.Lend:
  .long 0xffffffff, 0, 0xbf800000, 0, 0, 0, 0xbf800000
  s_endpgm
.type blob,@object
blob:
  .long 1, 0x41424344, 3

.section .text.other,"ax"
.p2align 2
far:
  s_endpgm
  .long 0xd5030008
  .byte 1, 2

.data
.globl counter
counter:
  .long 7
.p2align 3
table:
  .quad counter + 4, k, elsewhere

.bss
zeros:
  .zero 4096

.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 8
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_private_segment_fixed_size 48
  .amdhsa_kernarg_size 24
  .amdhsa_user_sgpr_dispatch_ptr 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_z 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_float_round_mode_32 3
  .amdhsa_float_denorm_mode_32 1
  .amdhsa_ieee_mode 0
.end_amdhsa_kernel
`;
