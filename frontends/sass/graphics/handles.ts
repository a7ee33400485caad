/** Finds the texture handle that an instruction names, or has in a register. */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Kind, type Operand } from "../../../isa/sass/instruction.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import type { Machine } from "../machine.ts";
import type { Handle } from "./resources.ts";

/** The handle in a word; null if that has to wait for the next lift. */
export function handleIn(m: Machine, word: Inst): Handle | null {
  const { resources } = m, value = m.constants.descriptors.trace(word);
  if (value !== undefined) return resources.handle(value);
  if (resources.waitFor("values")) return null;
  throw new Refusal({
    message: "the texture's handle depends on the thread, or on the path taken",
    help: "a handle must come from fixed places in the constant banks and their tables",
  });
}

/** The handle of a bound texture or surface. Maxwell numbers the words of one bank, which the draw chooses. */
export function boundHandle(m: Machine, operand: Operand): Handle | null {
  if (operand.kind !== Kind.immediate) return handleIn(m, m.word(operand));
  const { banks } = m.constants, { textureBank = banks.textureBank } = m.environment, offset = 4 * operand.value;
  if (textureBank === undefined) {
    throw new Refusal({
      message: "the environment does not say which bank holds the handles",
      help: "give `textureBank`",
    });
  }
  const isImplied = m.environment.textureBank !== undefined && banks.slotAt(textureBank, offset) === undefined;
  return isImplied
    ? m.resources.handle(m.resources.bankWord(textureBank, offset))
    : handleIn(m, m.constants.word(textureBank, offset));
}

/** Stands for the four results of an instruction that waits. Nothing can be concluded from them, as it could from `undef`. */
export function awaited({ b }: Machine): Inst[] {
  return [0, 1, 2, 3].map(() => b.nullary(Op.laneId));
}
