/** The names of the special registers, which both encodings number alike. */

/** By number, without the `SR_`. */
export const specialRegisters: Readonly<Record<number, string>> = {
  0x00: "LANEID",
  0x02: "VIRTCFG",
  0x03: "VIRTID",
  0x10: "PRIM_TYPE",
  0x11: "INVOCATION_ID",
  0x12: "Y_DIRECTION",
  0x13: "THREAD_KILL",
  0x1d: "INVOCATION_INFO",
  0x20: "TID",
  0x21: "TID.X",
  0x22: "TID.Y",
  0x23: "TID.Z",
  0x25: "CTAID.X",
  0x26: "CTAID.Y",
  0x27: "CTAID.Z",
  0x28: "NTID",
  0x30: "SWINLO",
  0x31: "SWINSZ",
  0x32: "SMEMSZ",
  0x33: "SMEMBANKS",
  0x34: "LWINLO",
  0x35: "LWINSZ",
  0x36: "LMEMLOSZ",
  0x37: "LMEMHIOFF",
  0x38: "EQMASK",
  0x39: "LTMASK",
  0x3a: "LEMASK",
  0x3b: "GTMASK",
  0x3c: "GEMASK",
  0x50: "CLOCKLO",
  0x51: "CLOCKHI",
  0x52: "GLOBALTIMERLO",
  0x53: "GLOBALTIMERHI",
};

/** The special register that reads as zero. */
export const SRZ = 255;

/** A special register as the text has it. */
export function specialRegisterName(index: number): string {
  return index === SRZ ? "SRZ" : index in specialRegisters ? `SR_${specialRegisters[index]}` : `SR${index}`;
}
