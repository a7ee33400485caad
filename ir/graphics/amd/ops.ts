/**
 * The rows of the op table for AMD's own instructions, whose descriptors are values. LLVM's intrinsics become these. The
 * AMDGPU back end selects them, and for any other host `bind-shaders` turns them into the portable ops.
 */
import type { OpRow } from "../../op_info.ts";
import { Type } from "../../types.ts";

const withEach = (stems: string[], suffixes: string): string[] =>
  stems.flatMap((stem) => suffixes.split(",").map((suffix) => stem + suffix));

const levels = ",_cl,_l,_b,_b_cl,_lz";

/** The updates that images and buffers have. */
const updates = "swap,cmpswap,add,sub,smin,umin,smax,umax,and,or,xor,inc,dec,fmin,fmax,add_f32,pk_add_f16,pk_add_bf16";

/**
 * Their names, which are the mnemonics of gfx1030 where it has one. A buffer's say nothing of its size. `wqm` gives its
 * operand, which helpers must compute too. Where its operand is false, `kill` ends the lane, and `demote` makes it a helper.
 * `exact` names the lanes in which a shader's results are left.
 */
export const amdNames: readonly string[] = [
  ...withEach(withEach(["image_sample", "image_sample_c"], `${levels},_d,_d_cl,_cd,_cd_cl`), ",_o"),
  ...withEach(withEach(["image_gather4", "image_gather4_c"], levels), ",_o"),
  ...withEach(["image_load", "image_load_mip"], ",_pck,_pck_sgn"),
  ...withEach(["image_store", "image_store_mip"], ",_pck"),
  ...withEach(["image_"], "get_lod,get_resinfo,msaa_load"),
  ...withEach(["image_atomic_", "buffer_atomic_"], updates),
  ...withEach(["buffer_"], "load,store,load_format,store_format"),
  ...withEach(["tbuffer_"], "load_format,store_format"),
  ...withEach(["v_interp_"], "p1_f32,p2_f32,mov_f32,p1ll_f16,p2_f16"),
  ...withEach(["v_interp_inreg_p10", "v_interp_inreg_p2"], "_f32,_f16_f32,_rtz_f16_f32"),
  ...withEach(["v_cvt_pk"], "rtz_f16_f32,norm_i16_f32,norm_u16_f32,_i16_i32,_u16_u32"),
  ...withEach(["v_cube"], "id_f32,ma_f32,sc_f32,tc_f32"),
  ...withEach([""], "s_buffer_load,lds_param_load,exp,wqm,kill,demote,exact"),
];

function instruction(summary: string, uniform: OpRow["uniform"], ...traits: NonNullable<OpRow["traits"]>): OpRow {
  const common = { result: Type.i32, attribute: "choice", choices: [amdNames], needs: "amd" } as const;
  return { ...common, summary, uniform, traits: ["variadic", "reads", ...traits] };
}

/** The rows, by name. */
export const amdRows = {
  amdCompute: instruction("One of AMD's instructions whose results follow from its operands.", "operands"),
  amdRead: instruction("One that reads an image, a buffer or an attribute.", "never"),
  amdQuad: instruction("One that needs the other lanes of its quad.", "never", "convergent"),
  amdWrite: { ...instruction("One that has an effect.", "never", "guarded", "writes"), operands: [Type.i1] },
  amdResult: {
    summary: "A word of the results of one of those four, whose own value means nothing. It follows that at once.",
    result: Type.i32,
    operands: [Type.i32],
    attribute: "index",
    needs: "amd",
    traits: ["reads"],
  },
  amdLanes: {
    summary: "Whether the lane of a pixel shader started as no helper, or is still none.",
    result: Type.i1,
    attribute: "choice",
    choices: [["launched", "live"]],
    needs: "amd",
    uniform: "never",
    traits: ["reads"],
  },
} satisfies Record<string, OpRow>;
