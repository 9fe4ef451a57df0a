// Primitives that search for a rate of interest. Of several, they give the lowest from 0 up, else the highest below.

import { add } from "../numbers.js";
import { areNumbers, total } from "./lists.js";

/** @import { Value } from "../../../view.js" */
/** @import { Meter } from "../steps.js" */

const STEPS_PER_PAYMENT = 40;
const HALVINGS = 100;
// From 0.5% to about a million percent, and then the rates that undo each of those.
const GAINS = [0.005];
while (GAINS.length < 66) GAINS.push(GAINS[GAINS.length - 1] * 1.25);
const LOSSES = GAINS.map((gain) => 1 / (1 + gain) - 1);

/** @param {number[]} flows */
const goBothWays = (flows) => flows.some((flow) => flow < 0) && flows.some((flow) => flow > 0);

/** @type {(meter: Meter, flows: Value[]) => number | null} */
export function irr(meter, flows) {
  if (!areNumbers(meter, flows)) return null;
  meter.spend(STEPS_PER_PAYMENT * flows.length);
  if (!goBothWays(flows)) return null;
  /** @param {number} guess */
  const presentValue = (guess) => flows.reduceRight((value, flow) => value / (1 + guess) + flow, 0);
  return root(presentValue, /** @type {number} */ (total(meter, flows)));
}

/** @type {(meter: Meter, periods: number, payment: number, present: number, future: number) => number | null} */
export function rate(meter, periods, payment, present, future) {
  meter.spend(STEPS_PER_PAYMENT * 5);
  if (periods <= 0 || !goBothWays([payment, present, future])) return null;
  /** @param {number} guess */
  const presentValue = (guess) => {
    const exponent = Math.min(-periods * Math.log1p(guess), 600); // Beyond that only its sign matters.
    return present - (payment * Math.expm1(exponent)) / guess + future * Math.exp(exponent);
  };
  return root(presentValue, add(add(present, payment * periods), future));
}

/**
 * Walks away from 0 until the value changes its sign, and then halves the last stride.
 * @type {(valueAt: (rate: number) => number, atZero: number) => number | null}
 */
function root(valueAt, atZero) {
  if (atZero === 0) return 0;
  const isOnZerosSide = (/** @type {number} */ guess) => valueAt(guess) > 0 === atZero > 0;
  for (const rates of [GAINS, LOSSES]) {
    const first = rates.findIndex((guess) => !isOnZerosSide(guess));
    if (first < 0) continue;
    let [near, far] = [rates[first - 1] ?? 0, rates[first]];
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = (near + far) / 2;
      if (middle === near || middle === far) break;
      if (isOnZerosSide(middle)) near = middle;
      else far = middle;
    }
    return far;
  }
  return null;
}
