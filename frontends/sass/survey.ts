/** What all of a kernel's instructions come to, found before any is lifted. */
import { type Instruction, Kind, type Operand, RZ } from "../../isa/sass/instruction.ts";

/** The facts that an instruction's meaning needs about the others. */
export class Survey {
  /** One more than the highest register that the instructions can reach. Fewer make every block cheaper. */
  readonly registerCount: number;
  readonly hasReduction: boolean = false;
  readonly writesMemory: boolean = false;
  readonly hasSurfaces: boolean = false;
  readonly hasSurfaceAtomics: boolean = false;
  readonly readsOutputs: boolean = false;
  readonly readsSampleIndex: boolean = false;

  /** @param least How many registers are read whatever the instructions name. */
  constructor(instructions: readonly Instruction[], least = 0) {
    let highest = 0;
    const see = ({ index, kind }: Operand): void => {
      if (index > highest && index !== RZ && kind !== Kind.special) highest = index;
    };
    for (const i of instructions) {
      see(i.d), see(i.a), see(i.b), see(i.c), see(i.e);
      switch (i.row?.name) {
        case "BAR":
          this.hasReduction ||= i.has("RED");
          break;
        case "ST":
        case "STG":
        case "RED":
        case "ATOM":
        case "ATOMG":
          this.writesMemory = true;
          break;
        case "SUATOM":
        case "SURED":
          this.hasSurfaces = this.hasSurfaceAtomics = true;
          break;
        case "SULD":
        case "SUST":
          this.hasSurfaces = true;
          break;
        case "ALD":
          this.readsOutputs ||= i.has("O");
          break;
        case "PIXLD":
          this.readsSampleIndex ||= i.has("MY_INDEX");
      }
    }
    this.registerCount = Math.min(Math.max(highest + 8, least), RZ);
  }
}
