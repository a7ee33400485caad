/** HSA's dispatch packet, as fields of an argument block. */
import type { ArgumentField } from "../kernel.ts";

/** The bytes of a dispatch packet. */
export const packetBytes = 64;

/** The fields of a dispatch packet that lies at `start` in the argument block. */
export function dispatchPacket(start: number, privateBytes: number): ArgumentField[] {
  const kernelDispatch = 2;
  const fields: ArgumentField[] = [
    { offset: 0, bytes: 2, holds: "constant", value: kernelDispatch },
    { offset: 2, bytes: 2, holds: "dimensions" },
    { offset: 4, bytes: 2, holds: "groupSize.x" },
    { offset: 6, bytes: 2, holds: "groupSize.y" },
    { offset: 8, bytes: 2, holds: "groupSize.z" },
    { offset: 12, bytes: 4, holds: "gridSize.x" },
    { offset: 16, bytes: 4, holds: "gridSize.y" },
    { offset: 20, bytes: 4, holds: "gridSize.z" },
    { offset: 24, bytes: 4, holds: "constant", value: privateBytes },
    { offset: 28, bytes: 4, holds: "sharedBytes" },
    { offset: 40, bytes: 8, holds: "argumentsAddress" },
  ];
  return fields.map((field) => ({ ...field, offset: start + field.offset }));
}

/**
 * The implicit arguments of code object version 5 that every runtime fills in. They start at a multiple of 8 after the
 * explicit ones.
 */
export const implicitFields: readonly ArgumentField[] = [
  { offset: 0, bytes: 4, holds: "groupCount.x" },
  { offset: 4, bytes: 4, holds: "groupCount.y" },
  { offset: 8, bytes: 4, holds: "groupCount.z" },
  { offset: 12, bytes: 2, holds: "groupSize.x" },
  { offset: 14, bytes: 2, holds: "groupSize.y" },
  { offset: 16, bytes: 2, holds: "groupSize.z" },
  { offset: 64, bytes: 2, holds: "dimensions" },
];

/** The room that all the implicit arguments take. */
export const implicitBytes = 256;
