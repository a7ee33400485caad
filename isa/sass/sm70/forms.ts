/** The operand forms that the arithmetic instructions of sm_70 and later share. Bits 9 to 11 say which one is used. */
import { Kind, type Slot } from "../instruction.ts";
import {
  type Choice,
  choice,
  condition,
  type Extras,
  flag,
  immediate,
  type OperandField,
  predicate,
  register,
  type Row,
} from "../row.ts";

/** Mesa has two encoders that were written apart: NAK, and the older one in nouveau's `codegen`. */
export const nak: readonly string[] = ["NAK"],
  nouveau: readonly string[] = ["nouveau"],
  both: readonly string[] = ["NAK", "nouveau"];
/** Two open assemblers, which give an encoding and its syntax but no meaning. */
export const nbas: readonly string[] = ["NBAssembler"], assemblers: readonly string[] = ["NBAssembler", "TuringAs"];
/** For what none of them has. */
export const unconfirmed: readonly string[] = [];

/** A source whose place depends on the form. */
export interface Source extends Pick<OperandField, "format" | "optional" | "part" | "signed"> {
  readonly kind?: undefined;
  readonly negates?: boolean;
  readonly inverts?: boolean;
  /** Whether it has both `-` and `|x|`. */
  readonly float?: boolean;
}

/** Sources with no modifier, with `-`, and with `~`. */
export const plain: Source = {},
  negatable: Source = { negates: true, signed: true },
  invertible: Source = { inverts: true };
/** Float sources. */
export const f32: Source = { float: true, format: "f32" },
  f64: Source = { float: true, format: "f64" },
  f16x2: Source = { float: true, format: "f16x2" };

/** The usual places of the result, the two predicates that are written, and the one that is read. */
export const d: OperandField = register(16),
  p: OperandField = predicate(81),
  q: OperandField = predicate(84),
  s: OperandField = condition(87);

/** The usual places of these modifiers. */
export const ftz: Choice = flag(80, "FTZ"),
  round: Choice = choice("round", [78, 2], "(RN) RM RP RZ"),
  sign: Choice = choice("type", [73, 1], "U32 (S32)");

/** A modifier that every instruction of a row has. */
export const always = (name: string, key: string = name): Choice => choice(key, [], name);

/** A uniform register. */
export const uniform = (position: number): OperandField => ({ kind: Kind.uniform, index: [position, 6] });

/** A field on the uniform side: the same bits, naming a uniform register or predicate. */
export function onUniformSide(field: OperandField): OperandField {
  if (field.kind === Kind.register) return { ...field, ...uniform(field.index![0]) };
  return field.kind === Kind.predicate ? { ...field, kind: Kind.uniformPredicate } : field;
}

/** The guard of an instruction that runs once for the warp. */
export const uniformGuard: OperandField = onUniformSide(condition(12));

/** An instruction with its own opcode of 12 bits. */
export function single(
  name: string,
  opcode: number,
  references: readonly string[],
  modifiers: readonly Choice[],
  operands: Row["operands"],
  rest: Partial<Row> = {},
): Row {
  return { name, references, modifiers, operands, ...rest, fixed: [0, 12, opcode, ...rest.fixed ?? []] };
}

/** The bits that modify a source in the first, second or third place. */
function modifiersAt(place: 24 | 32 | 64, { negates, inverts, float, format, optional, part }: Source): Extras {
  const halves = format === "f16x2";
  const [absolute, negated, swizzle] = place === 24
    ? [73, 72, 74]
    : place === 32
    ? [62, 63, 60]
    : halves
    ? [83, 84, 81]
    : [74, 75];
  return {
    optional,
    absolute: float ? absolute : undefined,
    negated: float || negates ? negated : undefined,
    inverted: inverts ? negated : undefined,
    part: halves ? choice("swizzle", [swizzle!, 2], "(H1_H0) ? H0_H0 H1_H1") : part,
  };
}

type Operands = { readonly [Name in Slot]?: OperandField | Source };

/** What sets an arithmetic instruction apart, beyond its row's own members. */
export interface Options extends Partial<Row> {
  /** Whether it has two sources, and numbers its forms as if the second were a third. */
  readonly late?: boolean;
  /** Whether `c` is a register in every form. */
  readonly registerC?: boolean;
  /** The opcode of its twin on the uniform side. */
  readonly twin?: number;
}

/** The rows of an instruction whose `b`, or else `c`, may be a register, an immediate, a constant or a uniform register. */
export function arithmetic(
  name: string,
  opcode: number,
  references: readonly string[],
  modifiers: readonly Choice[],
  operands: Operands,
  options: Options = {},
): Row[] {
  const { late, registerC, twin, ...rest } = options, rows: Row[] = [], since = Math.max(rest.since ?? 0, 75);
  const add = (form: number, wide: Slot, field: (source: Source) => OperandField, extended: number): void => {
    const placed = Object.entries(operands).map(([slot, operand]): [string, OperandField] => {
      if (operand.kind !== undefined) return [slot, operand];
      const place = slot === "a" ? 24 : 64;
      return [slot, slot === wide ? field(operand) : register(place, modifiersAt(place, operand))];
    });
    const fixed = [91, 1, extended, ...rest.fixed ?? []],
      row = single(name, form << 9 | opcode, references, modifiers, Object.fromEntries(placed), { ...rest, fixed });
    const fromNak = references.filter((reference) => reference === "NAK");
    rows.push(extended === 0 ? row : { ...row, since, references: fromNak });
    if (twin === undefined || (form !== 1 && form !== 2 && form !== 4)) return;
    const moved = Object.fromEntries(placed.map(([slot, field]) => [slot, onUniformSide(field)]));
    const own = { ...rest, since, meaning: rest.meaning ?? name, guard: uniformGuard, fixed: fixed.with(2, 1) };
    rows.push(single(`U${name}`, form << 9 | twin, fromNak, modifiers, moved, own));
  };
  const addOthers = (wide: Slot, [asImmediate, asConstant, asUniform]: readonly number[]): void => {
    const constant = (source: Source): OperandField => ({
      kind: Kind.constant,
      value: [38, 16],
      ...modifiersAt(32, source),
    });
    add(asImmediate, wide, ({ format, signed, optional }) => immediate([32, 32], { format, signed, optional }), 0);
    add(asConstant, wide, (source) => ({ ...constant(source), bank: [54, 5] }), 0);
    add(asConstant, wide, (source) => ({ ...constant(source), uniform: [32, 6] }), 1);
    add(asUniform, wide, (source) => ({ ...uniform(32), ...modifiersAt(32, source) }), 1);
  };
  add(1, "b", (source) => register(32, modifiersAt(32, source)), 0);
  addOthers("b", late ? [2, 3, 7] : [4, 5, 6]);
  if (operands.c !== undefined && !registerC) addOthers("c", [2, 3, 7]);
  return rows;
}
