/** Numbers of bytes, as people write them. */

const prefixes = "KMGT";

/** The bytes that `512M`, `1.5GiB` or `4096` stand for, or NaN. Each prefix is a power of 1024. */
export function parseSize(text: string): number {
  const [, number, prefix] = text.toUpperCase().match(/^(\d+(?:\.\d+)?) ?(?:([KMGT])I?)?B?$/) ?? [];
  return Math.floor(Number(number) * 1024 ** (prefix === undefined ? 0 : prefixes.indexOf(prefix) + 1));
}

/** Such as `1.5 MiB`. */
export function formatSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), prefixes.length);
  return power === 0 ? `${bytes} bytes` : `${(bytes / 1024 ** power).toFixed(1)} ${prefixes[power - 1]}iB`;
}
