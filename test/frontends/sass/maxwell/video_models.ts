/** Maxwell's video instructions on unbounded integers. */
import { type Model, model, refused, type Thread } from "./bench.ts";
import { ordered, part, saturate } from "./integer_models.ts";

const videoA = (t: Thread) => videoPart(t.a, t.bits(36, 3), t.bits(48));
const videoB = (t: Thread, signed = t.bits(49)) => videoPart(t.b, t.form === "reg" ? t.bits(28, 3) : 4, signed);
const distance = (x: bigint, y: bigint) => x > y ? x - y : y - x;

function videoPart(x: bigint, select: number, signed: number): bigint {
  return select < 4
    ? part(x, 8 * select, 8, signed)
    : select < 6
    ? part(x, 16 * (select - 4), 16, signed)
    : part(x, 0, 32, signed);
}

function finish(t: Thread, exact: bigint, sat = t.bits(55), signed = t.bits(54)) {
  const op = t.bits(51, 3), width = op < 2 ? 16 : op < 4 ? 8 : 32, offset = op === 0 || op === 3 ? 16 : 0;
  const x = part(sat ? saturate(exact, width, signed) : exact, 0, 32, signed), z = part(t.c, 0, 32, signed);
  if (op < 4) t.write(z + (part(x, 0, width) - part(z, offset, width) << BigInt(offset)));
  else t.write([x + z, x < z ? x : z, x > z ? x : z, x][op - 4]);
}

function videoMultiply(t: Thread) {
  const mode = t.bits(53, 2), signed = t.bits(48, 2) !== 0 || mode === 1 || mode === 2;
  const p = videoA(t) * videoB(t), z = part(t.c, 0, 32, signed);
  const exact = [p + z, p - z, z - p, p + z + 1n][mode] >> [0n, 7n, 15n, 0n][t.bits(51, 2)];
  t.write(t.bits(55) ? saturate(exact, 32, signed) : exact);
}

function videoShift(t: Thread, sign: bigint) {
  const by = videoB(t, 0);
  finish(t, videoA(t) << sign * (t.bits(49) ? by % 32n : by < 32n ? by : 32n));
}

const video = (name: string, top: number, vary: string, run: Model["run"], operands = "dabc"): Model[] => [
  model(name, { reg: top | 4 }, operands, `28-30 36-38 48-49 ${vary}`, run),
  model(`${name} with an immediate`, { u16: top }, operands, `36-38 48-49 ${vary}`, run),
];

export const videoModels: Model[] = [
  ...video("VADD", 0x2000, "51-57", (t) => {
    const x = videoA(t), y = videoB(t);
    finish(t, [x + y, x - y, y - x, x + y + 1n][t.bits(56, 2)]);
  }),
  ...video("VABSDIFF", 0x5400, "47 51-55", (t) => t.bits(47) ? refused : finish(t, distance(videoA(t), videoB(t)))),
  ...video("VMNMX", 0x3a00, "51-56", (t) => finish(t, +(videoA(t) > videoB(t)) === t.bits(56) ? videoA(t) : videoB(t))),
  ...video("VSHL", 0x5700, "51-55", (t) => videoShift(t, 1n)),
  ...video("VSHR", 0x5600, "51-55", (t) => videoShift(t, -1n)),
  ...video("VMAD", 0x5f00, "51-55", videoMultiply),
  ...video("VSET", 0x4000, "51-56", (t) => finish(t, BigInt(ordered(t.bits(54, 3), videoA(t), videoB(t))), 0, 0)),
  ...video(
    "VSETP",
    0x50f0,
    "0-5 39-47",
    (t) => t.setp(ordered(t.bits(43, 2) + 4 * t.bits(47), videoA(t), videoB(t))),
    "ab",
  ),
  model("VABSDIFF4", { reg: 0x5000 }, "dabc", "28-30 32-34 36-38 48-53", (t) => {
    const first = t.bits(32, 3), second = t.bits(28, 3), bytes = t.b << 32n | t.a;
    t.write([51, 52, 36, 37].reduce((z, enabled, n) => {
      const x = part(bytes, 8 * (first < 4 ? first : first - 4 + n), 8, t.bits(48));
      const y = part(bytes, 8 * (second < 4 ? 4 + second : 8 - second + n), 8, t.bits(49));
      const size = t.bits(50) ? saturate(distance(x, y), 8, t.bits(38)) : distance(x, y);
      return !t.bits(enabled) ? z : t.bits(53) ? z + size : z + (size % 256n - part(z, 8 * n, 8) << BigInt(8 * n));
    }, t.c));
  }),
];
