// Numbers, sizes and times in words.
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const EXACT = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

export function whole(value: number): string {
  return WHOLE.format(value);
}

export function short(value: number): string {
  return SHORT.format(value);
}

export function exact(value: number | null): string {
  return value === null ? "not finite" : EXACT.format(value);
}

export function percent(part: number): string {
  return `${whole(part * 100)}%`;
}

export function counted(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function bytes(count: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), 3);
  return `${short(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB"][power] ?? ""}`;
}

export function cost(milliseconds: number): string {
  return milliseconds < 0.9995 ? `${short(milliseconds * 1000)} µs` : `${short(milliseconds)} ms`;
}

export function span(milliseconds: number): string {
  const seconds = Math.max(Math.floor(milliseconds / 1000), 0);
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

export function ago(then: number, now: number): string {
  return now - then < 1000 ? "just now" : `${span(now - then)} ago`;
}

export function place({ file, line }: { file: string; line: number }): string {
  return line > 0 ? `${file}:${line}` : file;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
