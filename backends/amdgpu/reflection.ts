/** What a host program needs to know of each piece of code. */
import type { Fn } from "../../ir/function.ts";
import type { ArgumentField } from "../../ir/kernel.ts";
import type { Convention, FloatMode, Program } from "./mir/program.ts";
import { symbolsOf } from "./output/interface.ts";

/** One kernel, shader or function. A kernel's descriptor and metadata say the same. */
export interface AmdgpuReflection {
  readonly name: string;
  /** Its name in the assembly. */
  readonly symbol: string;
  readonly target: string;
  readonly convention: Convention;
  readonly waveSize: number;
  /** The float mode that it must start in. */
  readonly mode: FloatMode;
  /** The registers that it needs, and how many dwords of each file were spilled. */
  readonly sgprs: number;
  readonly vgprs: number;
  readonly scalarSpills: number;
  readonly vectorSpills: number;
  /** Scratch memory for each lane, and static shared memory. */
  readonly scratchBytes: number;
  readonly sharedBytes: number;
  /** A kernel's argument block. */
  readonly argumentBytes?: number;
  readonly arguments?: readonly ArgumentField[];
  /** A pixel shader's SPI_PS_INPUT_ADDR, which will do for SPI_PS_INPUT_ENA too. */
  readonly pixelInputs?: number;
}

/** Describes finished programs, given the function that each came from. */
export function reflect(programs: readonly Program[], functions: readonly Fn[]): AmdgpuReflection[] {
  const symbols = symbolsOf(programs);
  return programs.map(({ name, target, convention, waveSize, mode, allocation, kernel }, i) => {
    const { sgprs, vgprs, scalarSpills, vectorSpills, scratchBytes } = allocation!;
    const { sharedBytes, registers } = functions[i].kernel!;
    return {
      name,
      symbol: symbols[i],
      target: target.name,
      convention,
      waveSize,
      mode,
      sgprs,
      vgprs,
      scalarSpills,
      vectorSpills,
      scratchBytes,
      sharedBytes,
      ...kernel !== null && { argumentBytes: kernel.argumentBytes, arguments: kernel.arguments },
      ...registers?.pixelInputs !== undefined && { pixelInputs: registers.pixelInputs },
    };
  });
}
