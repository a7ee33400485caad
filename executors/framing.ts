/** Messages between a process and its child, over a pipe. */
import { Buffer } from "node:buffer";
import { Packr } from "msgpackr/pack";

const packr = new Packr({ useRecords: false });
/** Starts each message. Drivers, layers and plugins may print to the same pipe, and whatever lacks it is passed over. */
const mark = Buffer.from("\0crosslane\0");
const headerBytes = mark.length + 4;

/** A message as bytes. */
export function frame(message: object): Uint8Array {
  const body = packr.pack(message), length = Buffer.alloc(4);
  length.writeUInt32LE(body.length);
  return Buffer.concat([mark, length, body]);
}

/** Gives a function that takes a stream's chunks, and calls `receive` with each message in them. */
export function unframe<Message>(receive: (message: Message) => void): (chunk: Uint8Array) => void {
  let chunks: Uint8Array[] = [], held = 0, wanted = headerBytes;
  return (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    while (held >= wanted) {
      const bytes = Buffer.concat(chunks), start = bytes.indexOf(mark);
      let rest = bytes.subarray(start < 0 ? 1 - mark.length : start);
      wanted = headerBytes + (rest.length < headerBytes ? 0 : rest.readUInt32LE(mark.length));
      const body = rest.length < wanted ? null : rest.subarray(headerBytes, wanted);
      if (body !== null) {
        rest = rest.subarray(wanted);
        wanted = headerBytes;
      }
      chunks = [rest];
      held = rest.length;
      if (body !== null) receive(packr.unpack(body));
    }
  };
}
