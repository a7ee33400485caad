/** Gives each mnemonic the one name of its meaning: that of gfx1030, where gfx1030 has the operation. */

type Rule = readonly [pattern: RegExp, replacement: string | ((match: string, ...groups: string[]) => string)];

const WIDTHS: Readonly<Record<string, string>> = {
  u8: "ubyte",
  i8: "sbyte",
  b8: "byte",
  u16: "ushort",
  i16: "sshort",
  b16: "short",
  b32: "dword",
  b64: "dwordx2",
  b96: "dwordx3",
  b128: "dwordx4",
  b256: "dwordx8",
  b512: "dwordx16",
};

function atomic(_: string, operation: string, kind: string, width: string): string {
  const name = operation.replace("_num", "").replace("sub_clamp", "csub");
  const prefix = /^(min|max|cmpswap)$/.test(name) && kind !== "b" ? kind.replace("i", "s") : "";
  return `_atomic_${prefix}${name}${width === "64" ? "_x2" : ""}`;
}

/** The rules that apply in turn to the generations from `first` to `last`. */
const RULES: readonly (readonly [first: number, last: number, rules: readonly Rule[]])[] = [
  [7, 7, [[/^v_(add|sub|subrev)_i32/, "v_$1_co_u32"]]],
  [8, 8, [[/^v_(add|sub|subrev)_u32/, "v_$1_co_u32"]]],
  [7, 9, [
    [/^v_(?:(add)c|(sub)b(rev)?)(?:_co)?_u32/, "v_$1$2$3_co_ci_u32"],
    [/^v_(add|sub|subrev)_([iu](?:16|32))/, "v_$1_nc_$2"],
    [/_legacy_([fiu]16)/, "_$1"],
    [/^v_accvgpr_.*/, "v_mov_b32"],
    [/_atomic_(min|max)_f64/, "_atomic_f$1_x2"],
  ]],
  [11, 12, [
    [/^v_dual_/, "v_"],
    [/^v_interp_/, "v_interp_inreg_"],
    [/_(and|or)_not1_/, "_$1n2_"],
    [/_(and|or)_not0_/, "_$1n1_"],
    [/^s_ctz_/, "s_ff1_"],
    [/^s_clz_i32_u/, "s_flbit_i32_b"],
    [/^s_cls_/, "s_flbit_"],
    [/^v_clz_i32_u32/, "v_ffbh_u32"],
    [/^v_ctz_i32_b32/, "v_ffbl_b32"],
    [/^v_cls_i32/, "v_ffbh_i32"],
    [/^v_cvt_nearest_/, "v_cvt_rpi_"],
    [/^v_cvt_floor_/, "v_cvt_flr_"],
    [/^v_cvt_pk_(rtz|norm)_/, "v_cvt_pk$1_"],
    [/^v_dot2acc_/, "v_dot2c_"],
    [/^(v_cmpx?)_t_f/, "$1_tru_f"],
    [/_dx9_zero_/, "_legacy_"],
    [/^s_set_inst_prefetch_distance/, "s_inst_prefetch"],
    [/^ds_storexchg/, "ds_wrxchg"],
    [/^ds_load/, "ds_read"],
    [/^ds_store/, "ds_write"],
    [/_2addr_stride64/, "2st64"],
    [/_2addr/, "2"],
    [/_d16(_hi)?_format/, "_format_d16$1"],
    [/_(load|store)_addtid_b32/, "_$1_dword_addtid"],
    [/_(load|store)(_d16|_d16_hi)?_([bui]\d+)$/, (_, verb, half = "", type) => `_${verb}_${WIDTHS[type]}${half}`],
    [/_atomic_(swap|cmpswap|and|or|xor|inc|dec|csub|sub_clamp|sub|(?:min|max)(?:_num)?)_([biuf])(32|64)$/, atomic],
    [/_atomic_(add)_(u)(32|64)$/, atomic],
  ]],
  [12, 12, [
    [/^s_(add|sub)_co_ci_u32/, (_, operation) => operation === "add" ? "s_addc_u32" : "s_subb_u32"],
    [/^(s_addk?|s_sub|v_mad)_co_/, "$1_"],
    [/^s_wait_alu/, "s_waitcnt_depctr"],
    [/^ds_(min|max)_num/, "ds_$1"],
    [/^ds_param_load/, "lds_param_load"],
    [/^ds_direct_load/, "lds_direct_load"],
    [/^export$/, "exp"],
    [/^(image_atomic_)(min|max)_(?:(u)int|int|(f)lt)/, (_, head, name, u, f) => head + (u ?? f ?? "s") + name],
    [/^(image_atomic_\w+)_uint/, "$1"],
  ]],
];

/** The meaning of a mnemonic of the generations with this major number. */
export function meaningOf(name: string, major: number): string {
  const rules = RULES.flatMap(([first, last, rules]) => major >= first && major <= last ? rules : []);
  return rules.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement as string), name);
}
