// A copy of one of the host's tools that may hand it other arguments than the model wrote.

/** @import { Arguments, Attempt, Plan, Tool } from "./types.d.ts" */

/**
 * DSH gives `execute`, `render` and `presentationMeta` the same arguments object, which stands for the call.
 * @type {WeakMap<Arguments, { args: Arguments, note: string }>}
 */
const taken = new WeakMap();

/**
 * @param {Tool} host
 * @param {(args: Arguments) => Promise<Plan | undefined>} planFor
 * @param {(attempt: Attempt) => string} noteFor What to tell the model about the attempt that the host took.
 * @returns {Tool}
 */
export function shadowOf(host, planFor, noteFor) {
  const given = (/** @type {Arguments} */ written) => taken.get(written)?.args ?? written;
  return {
    ...host,
    async execute(written, execution) {
      const plan = await planFor(written);
      if (!plan) return host.execute(written, execution);
      const errors = [];
      for (const attempt of plan.attempts) {
        try {
          const args = attempt.call === null ? written : JSON.parse(attempt.call).arguments;
          const value = await host.execute(args, execution);
          host.output.presentationMeta?.(args, value); // A failure here would come too late for the next attempt.
          taken.set(written, { args, note: noteFor(attempt) });
          return value;
        } catch (error) {
          errors.push(error);
        }
      }
      throw refusal(plan, errors);
    },
    output: {
      ...host.output,
      render(written, value) {
        const blocks = host.output.render(given(written), value);
        const note = taken.get(written)?.note;
        return note ? [...blocks, { type: "text", text: `\n${note}` }] : blocks;
      },
      presentationMeta:
        host.output.presentationMeta && ((written, value) => host.output.presentationMeta?.(given(written), value)),
    },
  };
}

/**
 * @param {Plan} plan
 * @param {unknown[]} errors The host's, one for each attempt.
 */
function refusal(plan, errors) {
  if (plan.quotedAttempt === null) return new Error(plan.refusal);
  const error = errors[plan.quotedAttempt];
  return plan.refusal ? new Error(`${error instanceof Error ? error.message : error}\n${plan.refusal}`) : error;
}
