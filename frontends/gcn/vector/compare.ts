/** Compares. `v_cmp_` writes a lane mask to a scalar destination, and `v_cmpx_` writes it to EXEC. */
import { asWord } from "../../../ir/formulas/fields.ts";
import { isInClass } from "../../../ir/formulas/float_class.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { EXEC_LO, NONE } from "../../../isa/amd/operand.ts";
import { writeMask, writtenLanes } from "./results.ts";
import { binary, type Formula, reversed, type Row } from "./row.ts";
import { source, sourcesOf } from "./sources.ts";

type Conditions = Readonly<Record<string, Formula | undefined>>;

const never: Formula = ({ b }) => b.fn.false;
const always: Formula = ({ b }) => b.fn.true;
const not = (formula: Formula): Formula => (m, x, y, z, i) => m.b.not(formula(m, x, y, z, i));
const flushing = (op: OpInfo): Formula => (m, x, y) => m.b.binary(op, x, y, m.flush(x.type));

function integerConditions(less: OpInfo, lessOrEqual: OpInfo): Conditions {
  const lt = binary(less), le = binary(lessOrEqual);
  return { f: never, lt, eq: binary(Op.eq), le, gt: reversed(lt), ne: binary(Op.ne), ge: reversed(le), t: always };
}

function floatConditions(): Conditions {
  const lt = flushing(Op.flt), le = flushing(Op.fle), gt = reversed(lt), ge = reversed(le);
  const eq = flushing(Op.feq), lg = flushing(Op.fne), u = binary(Op.unordered);
  return {
    ...{ f: never, lt, eq, le, gt, lg, ge, u },
    ...{ tru: always, nlt: not(lt), neq: not(eq), nle: not(le), ngt: not(gt), nlg: not(lg), nge: not(ge), o: not(u) },
    class: ({ b }, x, mask) => isInClass(b, x, asWord(b, mask)),
  };
}

/** By the first letter of the type. */
const conditions: Readonly<Record<string, Conditions>> = {
  u: integerConditions(Op.ult, Op.ule),
  i: integerConditions(Op.slt, Op.sle),
  f: floatConditions(),
};

/** The row for a compare's mnemonic. Its clamp bit, like the `s` of `v_cmps_`, only asks for a NaN to raise an exception flag. */
export function compareRow(name: string): Row | undefined {
  const match = /^v_cmps?(x?)_([a-z]+)_([uif])\d+$/.exec(name), condition = match && conditions[match[3]][match[2]];
  if (!condition) return undefined;
  const writesExec = match[1] === "x";
  const row: Row = (opcode) => {
    const [first, second] = sourcesOf(opcode);
    return (m, i) => {
      const x = source(m, i, first), y = source(m, i, second);
      const holds = condition(m, x, y, y, i), lanes = writtenLanes(m, i);
      if (i.sdst !== NONE) writeMask(m, i.sdst, holds, lanes);
      if (writesExec) writeMask(m, EXEC_LO, holds, lanes);
    };
  };
  return Object.assign(row, { formula: condition });
}
