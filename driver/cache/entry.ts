/** An entry's bytes: the msgpack array `["crosslane", checksum, content]`. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { Packr } from "msgpackr/pack";

/** An array of three, a string of nine, and the head of a binary of 32. */
const magic = Buffer.from([0x93, 0xa9, ...Buffer.from("crosslane"), 0xc4, 32]);
const contentStart = magic.length + 32;
const packr = new Packr({ useRecords: false });

/** A larger result is not stored, and a larger file is not read. */
export const maxEntryBytes = 256 << 20;

/** The key counts too, so a sound entry under another's name is as bad as a damaged one. */
function checksum(key: string, content: Uint8Array): Buffer {
  return createHash("sha256").update(key).update(content).digest();
}

/** The bytes of the entry for a key. */
export function encodeEntry(key: string, value: unknown): Uint8Array {
  const content = packr.pack(value);
  return Buffer.concat([magic, checksum(key, content), content]);
}

/** Whether bytes are exactly what was written for this key. */
export function isSound(key: string, bytes: Uint8Array): boolean {
  return magic.equals(bytes.subarray(0, magic.length)) &&
    checksum(key, bytes.subarray(contentStart)).equals(bytes.subarray(magic.length, contentStart));
}

/** The value in an entry, if it is sound. */
export function decodeEntry(key: string, bytes: Uint8Array): unknown {
  return isSound(key, bytes) ? packr.unpack(bytes.subarray(contentStart)) : undefined;
}
