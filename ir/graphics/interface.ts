/** What a stage reads and writes, and how a kernel uses its images, for back ends and their reflection. */
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { imageFields, imageOps } from "./images.ts";
import { firstChoice, interpolationOf } from "./ports.ts";
import { type BuiltInInput, builtInInputNames, type BuiltInOutput, builtInOutputNames } from "./stage.ts";
import type { Interpolation, NumberType, Stage } from "./stage.ts";

/** A location that a stage uses. It is declared as four components, so that any two stages fit. */
export interface Location {
  readonly location: number;
  /** A bit for each component that is used. */
  readonly components: number;
  /** Varyings are all floats, as machine code does not say: an integer travels as the bits of a flat one. */
  readonly type: NumberType;
  /**
   * For a fragment's input, how it is declared; it is read at other places by the host's functions for that. One that is
   * `perVertex` is interpolated by hand, from `parameter` and `barycentric`.
   */
  readonly interpolation?: Interpolation | "perVertex";
}

/** The two sides of a stage. */
export interface StageInterface extends Pick<Stage, "kind" | "earlyTests" | "dualSource"> {
  /** Attributes or varyings, in order. */
  readonly inputs: readonly Location[];
  /** Varyings or colour targets, in order. */
  readonly outputs: readonly Location[];
  readonly builtInInputs: readonly BuiltInInput[];
  readonly builtInOutputs: readonly BuiltInOutput[];
  /** Whether it may drop a fragment. */
  readonly discards: boolean;
}

function locations(insts: readonly Inst[], types: readonly NumberType[], interpolated: boolean): Location[] {
  const found: Location[] = [];
  for (const inst of insts) {
    const slot = firstChoice(inst), location = slot >> 2, known: Location | undefined = found[location];
    found[location] = {
      location,
      components: (known?.components ?? 0) | 1 << (slot & 3),
      type: types[location] ?? "float",
    };
    if (!interpolated) continue;
    // Only the centre has no function of its own, so it wins.
    const mode = inst.op === Op.parameter ? "perVertex" : interpolationOf(inst);
    const keep = known !== undefined && mode.includes(".");
    found[location] = { ...found[location], interpolation: keep ? known.interpolation : mode };
  }
  return found.filter((each) => each !== undefined);
}

function used<Name>(names: readonly Name[], insts: readonly Inst[]): Name[] {
  const imms = new Set(insts.map(({ imm }) => imm));
  return names.filter((_, index) => imms.has(index));
}

/** The interface of a stage whose inputs have been resolved. */
export function stageInterface(fn: Fn): StageInterface {
  const { kind, types, earlyTests, dualSource } = fn.kernel!.stage!, isFragment = kind === "fragment";
  return {
    kind,
    earlyTests,
    dualSource,
    inputs: locations(fn.find(Op.input, Op.inputAt, Op.parameter), isFragment ? [] : types, isFragment),
    outputs: locations(fn.find(Op.output), isFragment ? types : [], false),
    builtInInputs: used(builtInInputNames, fn.find(Op.builtIn)),
    builtInOutputs: used(builtInOutputNames, fn.find(Op.setBuiltIn)),
    discards: fn.find(Op.discard, Op.demote).length > 0,
  };
}

/** What the code does with an image, beyond asking its size. */
export interface ImageUse {
  read: boolean;
  written: boolean;
  /** Its format must then be one 32-bit integer. */
  atomic: boolean;
}

/** The use of each image of a kernel's plan. */
export function imageUses(fn: Fn): ImageUse[] {
  const uses = (fn.kernel!.resources?.images ?? []).map(() => ({ read: false, written: false, atomic: false }));
  for (const { op, imm } of fn.find(...imageOps)) {
    const use = uses[imageFields(imm).image];
    if (op === Op.imageAtomic) use.atomic = true;
    else if (op === Op.imageStore) use.written = true;
    else if (op !== Op.imageSize) use.read = true;
  }
  return uses;
}
