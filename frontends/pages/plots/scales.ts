// Chooses the scale for a set of values, and writes its labels.

export interface Scale {
  type: 'linear' | 'log' | 'symlog';
  domain: [number, number];
  /** The smallest positive value, up to which a symlog scale is linear. */
  constant: number;
  isWhole: boolean;
}

/** Beyond this, a scale's own arithmetic would overflow. */
const VAST = 1e300;

export const drawable = (value: number): number => Math.max(-VAST, Math.min(VAST, value));

/**
 * A scale is logarithmic if the values span at least `ratio`, and most would otherwise be pressed
 * against zero. `reach` holds further values that must fit, such as the ends of intervals.
 */
export function scaleFor(values: number[], ratio: number, { reach = [] as number[], allowsZero = false } = {}): Scale {
  const sorted = [...new Set(values.map(drawable))].sort((a, b) => a - b);
  const [least = 0] = sorted;
  const most = sorted[sorted.length - 1] ?? 1;
  const constant = sorted.find((value) => value > 0) ?? 1;
  const isSkewed = most >= constant * ratio && (sorted[Math.floor((sorted.length - 1) / 2)] ?? 0) <= most * 0.15 && sorted.length > 2;
  const type = !isSkewed || least < 0 || (least === 0 && !allowsZero) ? 'linear' : least === 0 ? 'symlog' : 'log';
  const fitting = reach.map(drawable).filter((value) => type === 'linear' || value > 0);
  const low = fitting.reduce((a, b) => Math.min(a, b), least);
  const high = fitting.reduce((a, b) => Math.max(a, b), most);
  const isWhole = sorted.every(Number.isInteger) && reach.every(Number.isInteger);
  const room = high - low > Math.max(Math.abs(high) * 1e-14, 1 / VAST) ? 0 : Math.max(Math.abs(high) * 1e-14, isWhole ? 1 : Math.abs(high) / 10 || 1);
  return { type, domain: [allowsZero && low === 0 ? 0 : low - room, high + room], constant, isWhole };
}

/** Writes a number with all the digits that it has, short of a float's noise. */
export function exactly(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}

/** An axis has an exponent only if that loses no digit that tells its labels apart. */
export function labelOn(value: number, low: number, high: number): string {
  const size = Math.max(Math.abs(low), Math.abs(high));
  const hasExponent = value !== 0 && high - low > size / 100 && (size >= 1e8 || size < 1e-4);
  return hasExponent ? Number(value.toPrecision(6)).toExponential().replace('+', '') : exactly(value);
}
