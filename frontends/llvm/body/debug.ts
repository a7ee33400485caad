/** Reads debug records, and the calls of `llvm.dbg.*` that stood for them until LLVM 19. Both become records. */
import { Detail } from "../../../ir/general/detail.ts";
import { General } from "../../../ir/general/ops.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Type } from "../../../ir/types.ts";
import { quoted } from "../lexer/quoting.ts";
import { Token } from "../lexer/tokens.ts";
import type { Body } from "./body.ts";

/** How many operands each kind of record has before its location. */
const counts: ReadonlyMap<string, number> = new Map([
  ["dbg_value", 3],
  ["dbg_declare", 3],
  ["dbg_declare_value", 3],
  ["dbg_assign", 6],
  ["dbg_label", 1],
]);

/** The kind of record that each intrinsic stands for. */
export const debugIntrinsics: ReadonlyMap<string, string> = new Map([
  ["llvm.dbg.value", "dbg_value"],
  ["llvm.dbg.addr", "dbg_value"],
  ["llvm.dbg.declare", "dbg_declare"],
  ["llvm.dbg.assign", "dbg_assign"],
  ["llvm.dbg.label", "dbg_label"],
]);

/** A record being put together: its values, and the text round them. */
class Record {
  readonly operands: Inst[] = [];
  readonly pieces: string[] = [];
  /** The text since the last value. */
  text = "";
  private readonly body: Body;

  constructor(body: Body) {
    this.body = body;
    body.reader.metadata.namedMissing = false;
  }

  /** Reads a value, a list of values or other metadata. */
  read(): void {
    const { lexer, types, reader } = this.body;
    if (types.atType) return this.value();
    if (!lexer.at(Token.metadataName) || lexer.word.text !== "DIArgList") {
      return void (this.text += reader.metadata.operand());
    }
    lexer.next();
    lexer.expect(Token.open);
    this.text += "!DIArgList(";
    for (let index = 0; lexer.nextItem(Token.close, index); index++) {
      if (index > 0) this.text += ", ";
      this.value();
    }
    this.text += ")";
  }

  private value(): void {
    this.operands.push(this.body.scope.typedValue());
    this.pieces.push(this.text);
    this.text = "";
  }

  /** Appends the record, unless it names metadata that is not there, as in a pasted function. */
  emit(kind: string): void {
    if (this.body.reader.metadata.namedMissing) return;
    const detail = new Detail();
    detail.predicate = kind;
    detail.pieces = this.pieces;
    this.pieces.push(this.text);
    this.body.emit(General.debug, Type.void, this.operands, detail);
  }
}

/** Reads `#dbg_value(i32 %x, !1, !DIExpression(), !2)`. */
export function readRecord(body: Body): void {
  const { lexer } = body, kind = lexer.word.text, record = new Record(body);
  const count = counts.get(kind) ?? lexer.fail(`there is no debug record ${quoted(`#${kind}`)}`);
  lexer.next();
  lexer.expect(Token.open);
  for (let index = 0; index < count; index++) {
    record.read();
    lexer.expect(Token.comma);
    record.text += ", ";
  }
  record.text += body.reader.metadata.operand();
  lexer.expect(Token.close);
  record.emit(kind);
}

/** An expression that reads what another gives the address of. A fragment stays last. */
function dereferenced(expression: string): string {
  return expression.replace(
    /^!DIExpression\((.*?)(?:, )?(DW_OP_LLVM_fragment.*)?\)$/,
    (_, before, fragment) => `!DIExpression(${[before, "DW_OP_deref", fragment].filter((part) => part).join(", ")})`,
  );
}

/** Reads a call of a debug intrinsic, from its name to its last attachment. One with no location is left out. */
export function readDebugCall(body: Body): void {
  const { lexer, reader: { attributes, metadata } } = body, name = lexer.take(), kind = debugIntrinsics.get(name)!;
  const record = new Record(body);
  lexer.expect(Token.open);
  for (let index = 0; index < counts.get(kind)!; index++) {
    if (index > 0) lexer.expect(Token.comma);
    // The oldest `llvm.dbg.value` had an offset, which LLVM still reads if it is 0.
    if (index === 1 && lexer.acceptWord("i64")) {
      lexer.unsigned("an offset", 0);
      lexer.expect(Token.comma);
    }
    lexer.expectWord("metadata");
    if (name === "llvm.dbg.addr" && index === 2) record.text += dereferenced(metadata.operand());
    else record.read();
    record.text += ", ";
  }
  lexer.expect(Token.close);
  attributes.function(null);
  const { namedMissing } = metadata;
  let location = "";
  while (lexer.accept(Token.comma)) {
    const attachment = metadata.attachment(null);
    if (/^!dbg[ !]/.test(attachment)) location = attachment.slice("!dbg".length).trim();
  }
  metadata.namedMissing = namedMissing || location === "";
  record.text += location;
  record.emit(kind);
}
