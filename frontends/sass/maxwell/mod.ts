/** The meanings of Maxwell's and Pascal's instructions. */
import { sm50 } from "../../../isa/sass/sm50/mod.ts";
import type { Dialect } from "../dialect.ts";
import { sharedMeanings } from "../shared/mod.ts";
import { arithmeticMeanings } from "./arithmetic.ts";
import { bitMeanings } from "./bits.ts";
import { controlMeanings } from "./control.ts";
import { floatingMeanings } from "./float.ts";
import { graphicsMeanings } from "./graphics.ts";
import { accessMeanings } from "./memory.ts";
import { moveMeanings } from "./moves.ts";
import { videoMeanings } from "./video.ts";

/** The dialect of sm_50 to sm_62. */
export const maxwell: Dialect = {
  encoding: sm50,
  architectures: [50, 52, 53, 60, 61, 62],
  meanings: () => ({
    ...sharedMeanings,
    ...arithmeticMeanings,
    ...bitMeanings,
    ...moveMeanings,
    ...floatingMeanings,
    ...videoMeanings,
    ...accessMeanings,
    ...controlMeanings,
    ...graphicsMeanings,
  }),
};
