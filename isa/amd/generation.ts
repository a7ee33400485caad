/** The generations of AMD's instruction set: which processors each one covers, and the facts that set it apart. */
import type { WaveSize } from "./instruction.ts";

/** Processors that have the same instructions. */
export interface Generation {
  /** The processor that stands for the others. */
  readonly name: string;
  readonly processors: readonly string[];
  readonly major: 7 | 8 | 9 | 10 | 11 | 12;
  /** The first is what disassemblers assume. */
  readonly waveSizes: readonly WaveSize[];
  /** The scalar registers that are named `sN`. */
  readonly sgprs: number;
  /** Where the base of scratch memory is: in a pair of scalar registers, behind `s_setreg`, or set by the hardware. */
  readonly flatScratch: "registers" | "hardwareRegister" | "architected";
  /** Whether M0 is the limit of LDS addresses. */
  readonly m0LimitsLds: boolean;
  /** Whether there are accumulation registers, and whether memory instructions can name them too. */
  readonly accumulators: "none" | "matrixOnly" | "unified";
  /** Whether a group of vector registers must begin at an even one. */
  readonly alignsVgprs: boolean;
  /** Whether the three ids of a thread arrive in v0, ten bits each. */
  readonly packedThreadIds: boolean;
  /** Whether the ids of a workgroup arrive in ttmp9 and ttmp7. */
  readonly idsInTrapRegisters: boolean;
  /** Whether format and image instructions put two 16-bit channels in a register. */
  readonly packedD16: boolean;
}

type Facts = Omit<Generation, "name" | "processors">;

const gfx7: Facts = {
  major: 7,
  waveSizes: [64],
  sgprs: 104,
  flatScratch: "registers",
  m0LimitsLds: true,
  accumulators: "none",
  alignsVgprs: false,
  packedThreadIds: false,
  idsInTrapRegisters: false,
  packedD16: false,
};
const gfx8: Facts = { ...gfx7, major: 8, sgprs: 102 };
const gfx9: Facts = { ...gfx8, major: 9, m0LimitsLds: false, packedD16: true };
const cdna2: Facts = { ...gfx9, accumulators: "unified", alignsVgprs: true, packedThreadIds: true };
const gfx10: Facts = { ...gfx9, major: 10, waveSizes: [32, 64], sgprs: 106, flatScratch: "hardwareRegister" };
const gfx11: Facts = { ...gfx10, major: 11, flatScratch: "architected", packedThreadIds: true };
const gfx12: Facts = { ...gfx11, major: 12, idsInTrapRegisters: true };

function generation(names: string, facts: Facts): Generation {
  const processors = names.split(" ");
  return { name: processors[0], processors, ...facts };
}

/** Every generation, the oldest first. */
export const generations: readonly Generation[] = [
  generation("gfx700 gfx701 gfx702 gfx703 gfx704 gfx705", gfx7),
  generation("gfx803 gfx801 gfx802 gfx805", gfx8),
  generation("gfx810", { ...gfx8, packedD16: true }),
  generation("gfx900 gfx902 gfx909 gfx90c gfx9-generic", gfx9),
  generation("gfx904", gfx9),
  generation("gfx906", gfx9),
  generation("gfx908", { ...gfx9, accumulators: "matrixOnly" }),
  generation("gfx90a", cdna2),
  generation("gfx942 gfx940 gfx941 gfx9-4-generic", { ...cdna2, flatScratch: "architected" }),
  generation("gfx1010 gfx10-1-generic", gfx10),
  generation("gfx1011 gfx1012", gfx10),
  generation("gfx1013", gfx10),
  generation("gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic", gfx10),
  generation("gfx1100 gfx1101 gfx1102 gfx1103 gfx11-generic", gfx11),
  generation("gfx1150 gfx1151 gfx1152 gfx1153", gfx11),
  generation("gfx1200 gfx1201 gfx12-generic", gfx12),
];

/** The generation of a processor, which may be named with features, as in `gfx906:sramecc+:xnack-`. */
export function generationOf(target: string): Generation | undefined {
  const processor = target.replace(/(:(xnack|sramecc)[+-]?){1,2}$/, "");
  return generations.find(({ processors }) => processors.includes(processor));
}
