/** A progress bar on the last line of a terminal. */
import type { Terminal } from "./terminal.ts";

const barCells = 24, redrawMilliseconds = 100;
/** The rate is of this much of the past, since cached inputs and new ones go at very different speeds. */
const rateSeconds = 10;
const eraseLine = "\r\x1b[K";

function formatDuration(seconds: number): string {
  const whole = Math.ceil(seconds), two = (value: number): string => String(Math.floor(value)).padStart(2, "0");
  if (whole < 3600) return `${Math.floor(whole / 60)}:${two(whole % 60)}`;
  return `${Math.floor(whole / 3600)}:${two(whole / 60 % 60)}:${two(whole % 60)}`;
}

/** Such as `[######------] 250/1000 files, 41.3/s, 0:19 left`. */
export function progressLine(done: number, total: number, perSecond: number): string {
  const bar = "#".repeat(Math.floor(barCells * done / total)).padEnd(barCells, "-");
  const left = perSecond > 0 ? formatDuration((total - done) / perSecond) : "?";
  return `[${bar}] ${Math.floor(done)}/${total} files, ${perSecond.toFixed(1)}/s, ${left} left`;
}

/** A terminal that keeps a bar below whatever is printed on it. Where stderr is no screen, it shows none. */
export class ProgressBar implements Terminal {
  private readonly samples: (readonly [seconds: number, done: number])[] = [];
  private timer: ReturnType<typeof setInterval> | undefined;
  private done = 0;
  private total = 0;
  private shown = false;

  constructor(private readonly screen: Terminal) {}

  out(text: string): void {
    this.erase();
    this.screen.out(text);
  }

  err(text: string): void {
    this.erase();
    this.screen.err(text);
  }

  /** Says how far the work is. */
  update(done: number, total: number): void {
    [this.done, this.total] = [done, total];
    if (this.timer !== undefined || this.screen.columns === undefined || total === 0) return;
    this.timer = setInterval(() => this.draw(), redrawMilliseconds);
    this.draw();
  }

  /** Takes the bar away. */
  end(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private draw(): void {
    const { samples, done, total } = this, now = performance.now() / 1000;
    samples.push([now, done]);
    while (samples.length > 2 && now - samples[0][0] > rateSeconds) samples.shift();
    const [then, before] = samples[0], line = progressLine(done, total, (done - before) / (now - then) || 0);
    // A line that wraps cannot be erased.
    this.screen.err(eraseLine + line.slice(0, this.screen.columns! - 1));
    this.shown = true;
  }

  private erase(): void {
    if (this.shown) this.screen.err(eraseLine);
    this.shown = false;
  }
}
