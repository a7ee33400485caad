/** The IR's text form. docs/ir.md describes the syntax. */
export { parseModule } from "./parse.ts";
export { printInst, printModule, type PrintOptions } from "./print.ts";
export { ParseError } from "./scanner.ts";
