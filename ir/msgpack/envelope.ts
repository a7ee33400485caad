/** The outer layer of the msgpack form, the same in every version: `["crosslane-ir", version, checksum, payload]`. */
import { Packr } from "msgpackr/pack";
import { Unpackr } from "msgpackr/unpack";

/** The version that this release writes, and the newest that it reads. */
export const msgpackVersion = 1;

const signature = "crosslane-ir";
/** An array of four, and a string of twelve. */
const magic = [0x94, 0xac, ...Array.from(signature, (letter) => letter.charCodeAt(0))];
const plainMsgpack = { useRecords: false, structuredClone: false, variableMapSize: true };

/** Bytes that are not a module in the msgpack form, or not one that this release can read. */
export class DecodeError extends Error {
  override readonly name = "DecodeError";
}

/** Stops decoding at a fault that no release would have written. */
export function damaged(fault: string): never {
  throw new DecodeError(`the IR file is damaged: ${fault}`);
}

let crcTable: Int32Array | undefined;

/** The CRC-32 of zip and PNG. */
function checksum(bytes: Uint8Array): number {
  const table = crcTable ??= new Int32Array(256).map((_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = entry >>> 1 ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  });
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = crc >>> 8 ^ table[(crc ^ bytes[i]) & 255];
  return ~crc >>> 0;
}

function unpack(bytes: Uint8Array): unknown {
  try {
    // msgpackr caches a property on the array that it is given, so it gets a view of its own.
    return new Unpackr(plainMsgpack).unpack(bytes.subarray());
  } catch {
    return damaged("it is cut short, or is not msgpack");
  }
}

/** Whether bytes start as the msgpack form does. */
export function isMsgpackModule(bytes: Uint8Array): boolean {
  return magic.every((byte, i) => bytes[i] === byte);
}

/** Packs a payload in its envelope. */
export function seal(content: unknown): Uint8Array {
  const packer = new Packr(plainMsgpack), payload = new Uint8Array(packer.pack(content));
  return new Uint8Array(packer.pack([signature, msgpackVersion, checksum(payload), payload]));
}

/** The payload in an envelope, unpacked but not yet checked. */
export function unseal(bytes: Uint8Array): unknown {
  if (!isMsgpackModule(bytes)) throw new DecodeError("the file is not crosslane IR in the msgpack form");
  const [, version, sum, payload] = unpack(bytes) as unknown[];
  if (typeof version !== "number" || !Number.isInteger(version) || version < 1) damaged("it has no version");
  if (version > msgpackVersion) {
    throw new DecodeError(
      `the IR file has format version ${version}, but this release reads up to ${msgpackVersion}: update crosslane`,
    );
  }
  if (!(payload instanceof Uint8Array) || checksum(payload) !== sum) damaged("its checksum does not match");
  return unpack(payload);
}
