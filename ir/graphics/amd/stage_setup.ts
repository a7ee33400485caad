/** The registers of the command stream that say how a vertex or fragment stage meets the rest of the draw. */
import type { NumberType } from "../../../ir/graphics/stage.ts";

/** Those registers. One that is undefined was not given, and has a default that follows from the code. */
export interface StageSetup {
  readonly kind: "vertex" | "fragment";
  /** VGPR_COMP_CNT: the last of v0 to v3 that a vertex is given. */
  readonly lastVertexInput: number;
  readonly stepRates: readonly number[];
  readonly vsOutCntl: number;
  readonly psInputEna: number;
  readonly psInputAddr: number;
  readonly psInputCntl?: readonly number[];
  /** Null unless the environment says how many locations the host has. */
  readonly copies: Copies | null;
  readonly barycCntl: number;
  readonly perSample: boolean;
  readonly colFormat?: number;
  readonly cbShaderMask?: number;
  readonly zFormat?: number;
  readonly dbShaderControl?: number;
  readonly targets: readonly NumberType[];
  readonly dualSource: boolean;
}

/** The values of a target's four bits in SPI_SHADER_COL_FORMAT, and of SPI_SHADER_Z_FORMAT. */
export const ExportFormat = {
  zero: 0,
  r32: 1,
  gr32: 2,
  ar32: 3,
  float16: 4,
  unorm16: 5,
  snorm16: 6,
  uint16: 7,
  sint16: 8,
  abgr32: 9,
} as const;

/** The bits of SPI_PS_INPUT_CNTL, whose low five are the vertex stage's parameter. */
export const InputControl = {
  useDefault: 1 << 5,
  flat: 1 << 10,
  sprite: 1 << 17,
  halves: 1 << 19,
  useDefaultHigh: 1 << 20,
  spriteHigh: 1 << 23,
  hasHigh: 1 << 25,
} as const;

const eight = [0, 1, 2, 3, 4, 5, 6, 7];

/** The colour target that an export goes to; undefined if none does. Exports skip the targets that have no mask. */
export function targetOf({ cbShaderMask }: StageSetup, exported: number): number | undefined {
  return cbShaderMask === undefined ? exported : eight.filter((target) => cbShaderMask >>> 4 * target & 15)[exported];
}

/** What each colour target holds. An export of 32 bits does not say. */
export function targetTypes(setup: StageSetup): NumberType[] {
  const types = [...setup.targets];
  for (const exported of eight) {
    const format = (setup.colFormat ?? 0) >>> 4 * exported & 15, target = targetOf(setup, exported);
    if (target === undefined || format !== ExportFormat.uint16 && format !== ExportFormat.sint16) continue;
    types[target] = format === ExportFormat.uint16 ? "uint" : "sint";
  }
  return Array.from(types, (type) => type ?? "float");
}

/** Whether an input has two halves in each channel, which are interpolated apart. */
export function interpolatesHalves(control: number): boolean {
  return (control & (InputControl.halves | InputControl.flat | InputControl.useDefault)) === InputControl.halves;
}

/** By a vertex stage's parameter, the other locations that it is sent to. */
export interface Copies {
  /** Its high halves, widened. Its low ones are in its own location. */
  readonly high: readonly (number | undefined)[];
  /** The same again, for the channels that are read from the provoking vertex, and with no perspective. */
  readonly flat: readonly (number | undefined)[];
  readonly linear: readonly (number | undefined)[];
}

/** The bits of SPI_PS_INPUT_ENA for each kind of weights. */
const perspectiveInputs = 0x0f, linearInputs = 0x70;

/**
 * AMD's code may read each channel of a parameter in its own way, but a host has one way for a location. So parameters are
 * sent again in the locations that no input uses, for as long as those last. Both stages work this out alike.
 */
export function copiesOf(controls: readonly number[], locations: number, psInputEna: number): Copies {
  const used = controls.filter((control) => !(control & InputControl.useDefault));
  const free = Array.from({ length: locations }, (_, k) => k).filter((k) => used.every((each) => (each & 31) !== k));
  const copy = (wanted: (control: number) => boolean): (number | undefined)[] => {
    const places: (number | undefined)[] = [];
    for (const control of used.filter(wanted)) places[control & 31] ??= free.shift();
    return places;
  };
  const isSmooth = (control: number): boolean => !(control & (InputControl.flat | InputControl.halves));
  const high = copy((control) => interpolatesHalves(control) && (control & InputControl.hasHigh) !== 0);
  const flat = copy(isSmooth), mixes = psInputEna & perspectiveInputs && psInputEna & linearInputs;
  return { high, flat, linear: mixes ? copy(isSmooth) : [] };
}
