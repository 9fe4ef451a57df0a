// A unit is shown with its number: a currency sign before it, and anything else after.

/**
 * Such as `$`, `¥`, `HK$` or `R$`.
 * @param {string} unit
 */
export const isCurrencySign = (unit) => /^[A-Z]{0,3}\p{Sc}$/u.test(unit);

/**
 * @param {string} number as it is printed
 * @param {string} [unit]
 */
export function withUnit(number, unit) {
  if (!unit) return number;
  if (isCurrencySign(unit)) return /^[-−]/.test(number) ? number[0] + unit + number.slice(1) : unit + number;
  // A word of Latin letters takes a space, but `%`, `°C` and `元` do not.
  return /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}µ]/u.test(unit) ? `${number}\u00a0${unit}` : number + unit;
}
