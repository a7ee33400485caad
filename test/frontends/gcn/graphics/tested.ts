/** Which instructions for images, formats and stages have a test of what they do. */

/** Whether `images.test.ts` takes an instruction from LLVM's intrinsic. */
export function hasIntrinsic(meaning: string): boolean {
  return /^image_(sample|gather4(_|$)|get_|(load|store)(_mip)?$|atomic_(?!rsub|fcmpswap|add_flt|pk_))/.test(meaning);
}

/** The others, by the file that has their cases. */
const withCases = {
  "typed_buffer.test.ts": /buffer_(load|store)_format_/,
  "pixels.test.ts": /^(exp$|v_interp_|lds_param_load|image_(atomic_(rsub|fcmpswap)|(load|store)(_mip)?_pck))/,
  "resources.test.ts": /^image_msaa_load/,
};

/** Whether a meaning is one of them all. */
export function isTestedGraphics(meaning: string): boolean {
  return hasIntrinsic(meaning) || Object.values(withCases).some((pattern) => pattern.test(meaning));
}
