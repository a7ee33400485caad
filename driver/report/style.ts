/** The report's style sheet. */

/** A line is 18 pixels high, which the script counts on. */
export const style: string = `
:root {
  color-scheme: light dark;
  --ink: light-dark(#1d2330, #dde2ea); --faint: light-dark(#667085, #919bab); --rule: light-dark(#d9dde4, #343b47);
  --paper: light-dark(#fff, #14181f); --panel: light-dark(#f5f6f8, #1b2029); --accent: light-dark(#1f5fd0, #7fb0ff);
  --good: light-dark(#17753a, #62cf8a); --bad: light-dark(#bd2a2a, #ff8c85); --odd: light-dark(#8a6100, #e5bd5c);
  --added: light-dark(#e3f6e8, #16301f); --removed: light-dark(#fde9e8, #3a1d1d); --edited: light-dark(#fdf5dc, #322b14);
  --kin: light-dark(#e2ecfd, #1c2c47); --chosen: light-dark(#b3cdfa, #2c4f88);
}
* { box-sizing: border-box; }
body {
  margin: 0; height: 100vh; color: var(--ink); background: var(--paper); font: 13px/18px system-ui, sans-serif;
  display: grid; grid-template: "top top" auto "steps about" auto "steps main" minmax(0, 1fr) "steps trail" 132px / 280px minmax(0, 1fr);
}
h1, h2, h3 { margin: 0; font-size: 13px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
header { grid-area: top; display: flex; gap: 14px; align-items: center; padding: 8px 12px; border-bottom: 1px solid var(--rule); }
h1, h2 { font-size: 15px; }
select { max-width: 30vw; font: inherit; }
.hint { margin-left: auto; color: var(--faint); white-space: nowrap; }
nav { grid-area: steps; overflow: auto; background: var(--panel); border-right: 1px solid var(--rule); }
nav button {
  display: flex; gap: 5px; width: 100%; padding: 2px 8px; border: 0; border-left: 3px solid transparent;
  background: none; color: inherit; font: inherit; text-align: left; cursor: pointer; white-space: nowrap;
}
nav button > :first-child { flex: 1; overflow: hidden; text-overflow: ellipsis; }
nav small { font-size: 11px; font-variant-numeric: tabular-nums; }
nav .time { min-width: 46px; text-align: right; }
nav .idle, .time, .where { color: var(--faint); }
nav .touched { border-left-color: var(--accent); }
nav [aria-current=true] { background: var(--chosen); font-weight: 600; }
.plus, .held { color: var(--good); }
.minus, .broken, nav .failed, #failure { color: var(--bad); }
.tilde { color: var(--odd); }
#about { grid-area: about; padding: 8px 12px; border-bottom: 1px solid var(--rule); }
#claims span { display: inline-block; margin-right: 12px; }
#claims .unchecked { color: var(--faint); }
pre, .list, footer div, svg { font: 12px/18px ui-monospace, Menlo, Consolas, monospace; }
#failure { margin: 6px 0 0; max-height: 25vh; overflow: auto; }
#failure:empty { display: none; }
main { grid-area: main; display: grid; grid-template: minmax(0, 1fr) / repeat(3, minmax(0, 1fr)) minmax(0, 0.6fr); }
section { display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr); border-right: 1px solid var(--rule); }
h3 { padding: 4px 8px; background: var(--panel); border-bottom: 1px solid var(--rule); }
.list, #graph { overflow: auto; }
.list > div { position: relative; min-width: 100%; }
.line { position: absolute; left: 0; right: 0; height: 18px; padding-left: 4px; white-space: pre; tab-size: 2; cursor: pointer; }
.heading { font-weight: 700; }
.added { background: var(--added); }
.removed { background: var(--removed); }
.edited { background: var(--edited); }
.kin { background: var(--kin); }
.chosen { background: var(--chosen); }
footer { grid-area: trail; overflow: auto; padding: 6px 12px; background: var(--panel); border-top: 1px solid var(--rule); }
footer div { white-space: pre; cursor: pointer; }
svg { display: block; margin: auto; }
svg path { fill: none; stroke: var(--faint); stroke-width: 1.3; }
svg .taken { stroke: var(--good); }
svg .untaken { stroke: var(--bad); }
svg .back { stroke: var(--accent); stroke-dasharray: 4 2; }
svg .heads { fill: var(--faint); stroke: none; }
svg rect { fill: var(--panel); stroke: var(--faint); cursor: pointer; }
svg rect.kin { fill: var(--kin); }
svg rect.chosen { fill: var(--chosen); stroke: var(--accent); }
svg text { fill: var(--ink); text-anchor: middle; pointer-events: none; }
`;
