// Numbers in formulas. They are doubles, with tolerances that make them agree with decimal arithmetic.
// Each file in this folder does what its namesake in `semantics/` does, to the digit and to the step.

const TOLERANCE = 1e-12; // Of a comparison, relative to the numbers' size.
const WHOLE_TOLERANCE = 1e-9;
const SHOWN_DIGITS = 12; // Of a bare number.
const CANCELLED = 0.01; // A result below this share of its operand has lost two digits.
const SOUND_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: SOUND_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** @type {(a: number, b: number) => boolean} */
const areWhole = (a, b) => Number.isInteger(a) && Number.isInteger(b);

/**
 * How far another number may be from `x`, and still equal it. In large sums of money, a cent must still count.
 * @param {number} x
 */
function tolerance(x) {
  const size = Math.abs(x);
  return size <= 1e9 ? TOLERANCE * size : Math.max(0.001, 2e-15 * size);
}

/** @type {(a: number, b: number) => boolean} */
export function areEqual(a, b) {
  return a === b || (Math.abs(a - b) <= tolerance(a) && !areWhole(a, b));
}

/**
 * Terms that cancel leave 0, and not the error of their last bits.
 * @type {(a: number, b: number) => number}
 */
export function add(a, b) {
  const total = a + b;
  if (Math.abs(total) > CANCELLED * Math.abs(a) || areWhole(a, b) || !Number.isFinite(total)) return total;
  return Math.abs(total) <= tolerance(a) ? 0 : withoutErrorOf(a, total);
}

/**
 * In a result that is far smaller than its operand, the operand's last bits would show: `5092.65 - 5092.6` would be
 * 0.0499999999993. So a result that is within those bits of a shorter decimal becomes that.
 * @type {(operand: number, result: number) => number}
 */
function withoutErrorOf(operand, result) {
  const shorter = rounded(result, decimalsFor(operand, 14));
  return Math.abs(shorter - result) <= 1e-15 * Math.abs(operand) ? shorter : result;
}

/**
 * The whole number that `x` counts as, if any. From a million up, the tolerance grows with a double's last bit.
 * @param {number} x
 */
export function asWhole(x) {
  const nearest = Math.round(x);
  return Math.abs(x - nearest) <= Math.min(Math.max(WHOLE_TOLERANCE, Math.abs(x) * 1e-15), 1e-3) ? nearest : null;
}

/** @param {number} x */
export const floor = (x) => asWhole(x) ?? Math.floor(x);

/**
 * With the sign of `a`. As in decimal arithmetic, `0.3 % 0.1` is 0.
 * @type {(a: number, b: number) => number}
 */
export function remainder(a, b) {
  if (areWhole(a, b)) return a % b;
  if (!Number.isFinite(a / b)) return NaN;
  if (asWhole(a / b)) return 0;
  const rest = a % b;
  return Math.abs(rest) > CANCELLED * Math.abs(a) ? rest : withoutErrorOf(a, rest);
}

/**
 * How many units of its last digit the size of `x` has, once it is rounded to so many decimals.
 * A count that may be large is given as digits, but none is always the number 0.
 * @type {(x: number, digits: number) => number | string}
 */
function units(x, digits) {
  const size = Math.abs(x);
  if (digits >= 0 && digits <= SOUND_DIGITS) {
    const scaled = size * POWERS_OF_TEN[digits];
    // So far from a half, the rule below makes no difference.
    if (scaled < 1e9 && Math.abs(scaled - Math.floor(scaled) - 0.5) > 1e-4) return Math.round(scaled);
  }
  const [sound, exponent] = size <= 2 ** 53 && Number.isInteger(size) ? [BigInt(size), 0] : soundDigits(size);
  const shift = exponent + digits;
  if (shift >= 0) return sound ? sound + "0".repeat(shift) : 0;
  if (shift < -SOUND_DIGITS - 2) return 0;
  // What is within a millionth of a half goes away from zero too.
  const unit = 10n ** BigInt(-shift);
  const count = (sound * 1_000_000n + unit * 500_001n) / (unit * 1_000_000n);
  return count ? String(count) : 0;
}

/**
 * The first 15 digits of a size, and the power of ten of the last of them.
 * @type {(size: number) => [bigint, number]}
 */
function soundDigits(size) {
  const [digits, exponent] = size.toExponential(SOUND_DIGITS - 1).split("e");
  return [BigInt(digits.replace(".", "")), Number(exponent) - (SOUND_DIGITS - 1)];
}

/** @type {(x: number, digits: number) => number} */
export function rounded(x, digits) {
  const count = units(x, digits);
  if (count === 0) return 0;
  // Both ways give the nearest double, since a division of two exact numbers is rounded only once.
  const size = typeof count === "number" ? count / POWERS_OF_TEN[digits] : Number(`${count}e${-digits}`);
  return x < 0 ? -size : size;
}

/**
 * Text such as `-$1,234.50`.
 * @type {(x: number, digits: number, isGrouped?: boolean, symbol?: string) => string}
 */
export function figure(x, digits, isGrouped = false, symbol = "") {
  const count = units(x, digits);
  const all = digits < 0 && count ? count + "0".repeat(-digits) : String(count).padStart(digits + 1, "0");
  const point = all.length - Math.max(digits, 0);
  let end = isGrouped ? point % 3 || 3 : point;
  let text = (x < 0 && count ? "-" + symbol : symbol) + all.slice(0, end);
  for (; end < point; end += 3) text += "," + all.slice(end, end + 3);
  return digits > 0 ? text + "." + all.slice(point) : text;
}

/**
 * How many decimals show so many of the digits of `x`. Negative if the last of them is left of the units.
 * @type {(x: number, significantDigits: number) => number}
 */
export function decimalsFor(x, significantDigits) {
  return significantDigits - 1 - Number(x.toExponential(SOUND_DIGITS - 1).split("e")[1]);
}

/** @param {string} text */
export function withoutTrailingZeros(text) {
  if (!text.includes(".")) return text;
  // A pattern such as `0*$` would take square time over the zeros that a tiny number starts with.
  let end = text.length;
  while (text[end - 1] === "0") end -= 1;
  return text.slice(0, text[end - 1] === "." ? end - 1 : end);
}

/**
 * A bare number: its whole part, and decimals up to 12 significant digits in all.
 * @param {number} x
 */
export function numberAsText(x) {
  if (!Number.isInteger(x)) return withoutTrailingZeros(figure(x, Math.max(decimalsFor(x, SHOWN_DIGITS), 0)));
  if (Math.abs(x) < 1e21) return String(x);
  const [digits, exponent] = String(Math.abs(x)).split("e");
  return (x < 0 ? "-" : "") + digits.replace(".", "").padEnd(Number(exponent) + 1, "0");
}

/**
 * Without the noise in its last bits: three steps of 0.1 are 0.3.
 * @param {number} x
 */
export function cleaned(x) {
  if (Number.isInteger(x)) return x;
  // Python takes an exact half to the even digit. Only a number with few binary places can be such a half.
  const half = Number.isInteger(x * 2 ** 30) && /^(-?\d\.\d{13}[02468])50*(e.*)$/.exec(x.toExponential(60));
  return Number(half ? half[1] + half[2] : x.toPrecision(SOUND_DIGITS));
}

/**
 * The number that a text spells, or null if it is blank or spells none.
 * @param {string} text
 */
export function parseNumber(text) {
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : null;
}
