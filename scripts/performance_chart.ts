/**
 * Draws `docs/performance.svg` from the first table of `docs/performance.md`.
 *
 *     deno run -A scripts/performance_chart.ts
 */
import { readFileSync, writeFileSync } from "node:fs";

const page = readFileSync(new URL("../docs/performance.md", import.meta.url), "utf8");
const rows = /(^\|.*\n)+/m.exec(page)![0].trim().split("\n").slice(2).map((line) => {
  const [, work, peer, ratio, aim] = line.replaceAll("`", "").split("|").map((cell) => cell.trim());
  return { label: `${work} / ${peer}`, ratio: Number(ratio), aim: Number(aim) };
});

const left = 430, perDoubling = 40, least = 1 / 32, rowHeight = 24, top = 40, bottom = top + rows.length * rowHeight;
const x = (ratio: number): number => Math.round(left + Math.log2(ratio / least) * perDoubling);

const grid = [1 / 16, 1 / 4, 1, 4, 16].map((ratio) =>
  `<path d="M${x(ratio)} ${top}V${bottom}" stroke="${ratio === 1 ? "#555" : "#ddd"}"/>` +
  `<text x="${x(ratio)}" y="${bottom + 16}" text-anchor="middle">${ratio < 1 ? `1/${1 / ratio}` : ratio}</text>`
);
const bars = rows.map(({ label, ratio, aim }, index) => {
  const y = top + index * rowHeight, [from, to] = [x(1), x(ratio)].sort((a, b) => a - b);
  return `<text x="${left - 8}" y="${y + 16}" text-anchor="end">${label}</text>` +
    `<rect x="${from}" y="${y + 5}" width="${to - from}" height="14" fill="${ratio <= aim ? "#2b7bba" : "#e08214"}"/>` +
    `<path d="M${x(aim)} ${y + 2}v20" stroke="#000" stroke-width="2"/>` +
    `<text x="${x(32)}" y="${y + 16}" text-anchor="end">${ratio}</text>`;
});

writeFileSync(
  new URL("../docs/performance.svg", import.meta.url),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${x(32) + 10}" height="${
    bottom + 28
  }" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="10" y="22" font-size="13">Our time over the peer's. Less is better; a black mark is the aim, and an orange bar misses it.</text>
${[...grid, ...bars].join("\n")}
</svg>
`,
);
