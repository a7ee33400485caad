/** Which instructions outside the vector ALU have a test of what they do, on each generation that has them. */
import { generations } from "../../../isa/amd/generation.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { describeAccess } from "./memory/models.ts";
import { timing } from "./scalar/effects.ts";
import { modelOf } from "./scalar/models.ts";

/** Those that no model describes, by the file that has their cases. */
const withCases = {
  "scalar/alu.test.ts": /^s_movrel/,
  "scalar/control.test.ts":
    /^s_(endpgm$|trap|branch|cbranch_(scc|vcc|exec)|subvector|(get|set|swap)pc|call|[gs]etreg|(round|denorm)_mode|sendmsg$|set_gpr_idx|get_waveid|barrier($|_signal|_wait))/,
  "memory/lds.test.ts":
    /^ds_((read|write|wrxchg)2|swizzle|b?permute|append|consume|condxchg)|_addtid|_load_lds_|^lds_direct/,
  "memory/buffer.test.ts": /_block$/,
};

const effects = new Set(timing.map((text) => text.split(" ")[0]));

/** Whether a meaning outside the vector ALU is one of them. */
const isTested = (meaning: string): boolean =>
  !meaning.startsWith("v_") && !/^(image|tbuffer)_/.test(meaning) &&
  (modelOf(meaning) !== undefined || describeAccess(meaning) !== undefined || effects.has(meaning) ||
    Object.values(withCases).some((pattern) => pattern.test(meaning)));

/** All of them. */
export const testedMeanings: ReadonlySet<string> = new Set(
  generations.flatMap(({ name }) => tableFor(name)!.opcodes.map(({ meaning }) => meaning)).filter(isTested),
);
