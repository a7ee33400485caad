/** Reads a kernel's stage, registers and resource plan, which are stored as the records that they are. */
import { type Descriptor, type ImageShape, imageShapes, imageUsages, planHoldings } from "../graphics/plan.ts";
import type { ResourcePlan } from "../graphics/plan.ts";
import { numberTypes, type Stage, stageKinds } from "../graphics/stage.ts";
import { conventions, registerFiles, type RegisterInterface } from "../kernel.ts";
import { boolean, integer, listOf, oneOf, optional, type Reader, record, string } from "./fields.ts";

const numberType = oneOf(numberTypes, "number type");

/** A stage's record. */
export const readStage: Reader<Stage> = record({
  kind: oneOf(stageKinds, "stage"),
  types: listOf(numberType),
  earlyTests: boolean,
  dualSource: boolean,
});

const storedRegisters = record({
  convention: oneOf(conventions, "convention"),
  stage: optional(oneOf(stageKinds, "stage")),
  results: listOf(oneOf(registerFiles, "register file")),
  flush32: integer,
  flush64: integer,
  pixelInputs: optional(integer),
  facesByBit: optional(boolean),
  wholeQuads: optional(boolean),
});

/** How a shader or a function is entered. */
export const readRegisters: Reader<RegisterInterface> = (value) => {
  const stored = storedRegisters(value);
  if (stored === undefined) return undefined;
  const { stage, pixelInputs, facesByBit, wholeQuads, ...always } = stored;
  const pixel = {
    ...pixelInputs !== null && { pixelInputs },
    ...facesByBit && { facesByBit },
    ...wholeQuads && { wholeQuads },
  };
  return { ...always, ...stage && { stage }, ...pixel };
};

const slot: Reader<Descriptor["slot"]> = optional((value) => {
  const numbers = listOf(integer)(value);
  return numbers?.length === 2 ? [numbers[0], numbers[1]] as const : undefined;
});
const descriptor = { words: listOf(integer), slot };

/** A resource plan. */
export const readPlan: Reader<ResourcePlan> = record({
  values: listOf(record({ op: string, bits: integer, operands: listOf(integer), imm: integer })),
  images: listOf(record({
    ...descriptor,
    shape: oneOf(Object.keys(imageShapes) as ImageShape[], "image shape"),
    texel: numberType,
    usage: oneOf(imageUsages, "image usage"),
  })),
  samplers: listOf(record({ ...descriptor, compares: boolean })),
  buffers: listOf(record({ ...descriptor, address: optional(integer), bytes: optional(integer), written: boolean })),
  fields: listOf(record({ offset: integer, holds: oneOf(planHoldings, "field"), index: integer })),
  assumptions: listOf(record({ value: integer, mask: integer, equals: integer })),
});
