/** The IR's binary form. docs/ir.md gives its layout. */
export { decodeModule } from "./decode.ts";
export { encodeModule } from "./encode.ts";
export { DecodeError, isMsgpackModule, msgpackVersion } from "./envelope.ts";
