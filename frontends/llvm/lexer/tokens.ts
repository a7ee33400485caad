/** The kinds of token, and the classes of the bytes that they are made of. */

const code = (character: string): number => character.charCodeAt(0);

/** A token of one character is that character's code, and so is a name with its sigil. */
export const Token = {
  end: 0,
  /** A keyword. */
  word: 1,
  /** `name:`, `"name":` or `12:`. */
  label: 2,
  integer: 3,
  float: 4,
  string: 5,
  /** `c"..."`. */
  bytes: 6,
  ellipsis: 7,
  /** `!name`. */
  metadataName: 8,
  /** `!12`. */
  metadataNumber: 9,
  /** `#dbg_value`. */
  record: 10,
  local: code("%"),
  global: code("@"),
  comdat: code("$"),
  /** `#3`. */
  group: code("#"),
  /** `^3`. */
  summary: code("^"),
  bang: code("!"),
  comma: code(","),
  equals: code("="),
  star: code("*"),
  bar: code("|"),
  colon: code(":"),
  open: code("("),
  close: code(")"),
  openBracket: code("["),
  closeBracket: code("]"),
  openBrace: code("{"),
  closeBrace: code("}"),
  less: code("<"),
  greater: code(">"),
} as const;

/** One of the members of {@link Token}. */
export type Token = number;

/** 1 for a token that opens a bracket, -1 for one that closes it, else 0. */
export function nesting(token: Token): number {
  if (token === Token.open || token === Token.openBracket || token === Token.openBrace || token === Token.less) {
    return 1;
  }
  const closes = token === Token.close || token === Token.closeBracket || token === Token.closeBrace;
  return closes || token === Token.greater ? -1 : 0;
}

/** What a byte can be. Those from `digit` up make names. */
export const Class = { other: 0, space: 1, punctuation: 2, sigil: 3, digit: 4, letter: 5, nameMark: 6 } as const;

/** Each byte's {@link Class}. */
export const classes: Uint8Array = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (/[ \t\r\n]/.test(character)) return Class.space;
  if (/[,=*|:()[\]{}<>]/.test(character)) return Class.punctuation;
  if (/[%@#^!]/.test(character)) return Class.sigil;
  if (/\d/.test(character)) return Class.digit;
  return /[a-zA-Z_]/.test(character) ? Class.letter : /[-$.]/.test(character) ? Class.nameMark : Class.other;
});

/** The bytes that the text between two quotes stands for. As in LLVM, a backslash that starts no escape is itself. */
export function unescape(text: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    let byte = text[at];
    if (byte === backslash) {
      const escaped = hexDigit(text[at + 1]) << 4 | hexDigit(text[at + 2]);
      if (text[at + 1] === backslash) at++;
      else if (escaped >= 0) byte = escaped, at += 2;
    } else if (byte === 13 && text[at + 1] === 10) continue;
    bytes[length++] = byte;
  }
  return length === text.length ? bytes : bytes.slice(0, length);
}

const backslash = code("\\");

/** A digit's value, or -1. */
function hexDigit(byte: number): number {
  const letter = byte | 0x20;
  return byte >= 0x30 && byte <= 0x39 ? byte - 0x30 : letter >= 0x61 && letter <= 0x66 ? letter - 0x57 : -1;
}
