// `render_ui` and `ask_with_ui`. DSH stores a call's program with its result, and the browser half draws it from there.

/** @import { Arguments, Drawn, Execution, Outcome, Services, Tool } from "./types.d.ts" */

const CARD_PARAMETERS = {
  spec: { type: "object", description: "The card. Give exactly one of spec, source and card." },
  source: { type: "string", description: "The card as JSON text." },
  card: { type: "string", description: "The name of a stored card, if any are listed." },
  state: { type: "object", description: "With card: starting values, by control id." },
};
const ASK_PARAMETER = {
  type: "object",
  description: "The question above the submit button. Only a stored card may go without.",
  required: ["prompt"],
  properties: {
    prompt: { type: "string" },
    submitLabel: { type: "string" },
    noteLabel: { type: "string" },
    allowNote: { type: "boolean" },
  },
};
/** @type {Record<string, Pick<Tool, "description" | "parameters">>} */
const DECLARATIONS = {
  render_ui: {
    description: "Show the user an interactive card: a calculator, table, chart or comparison. Nothing is sent back.",
    parameters: { type: "object", properties: CARD_PARAMETERS },
  },
  ask_with_ui: {
    description: "Ask the user with an interactive card. Their values come back in their next message.",
    parameters: { type: "object", properties: { ...CARD_PARAMETERS, ask: ASK_PARAMETER } },
  },
};
// In `ptc` mode the model's code gets this value, and never what `render` makes of it.
const VALUE_SCHEMA = {
  type: "object",
  required: ["receipt"],
  properties: {
    receipt: { type: "string" },
    warnings: { type: "string", description: "Print these, if there are any: the card needs a correction." },
  },
};
const COMPILER_IS_DOWN =
  "Cards cannot be drawn just now, because their compiler did not answer. Answer in text instead.";

/**
 * The meta of each call. DSH gives `execute` and `presentationMeta` the same arguments object, which stands for the
 * call. The meta is not part of the value, which would put the whole program before the model in `ptc` mode.
 * @type {WeakMap<Arguments, unknown>}
 */
const metas = new WeakMap();

/**
 * @param {string} name
 * @param {Tool | undefined} fallback The card plugin's tool, which gets the call if our compiler is down.
 * @param {Services} services
 * @returns {Tool}
 */
export function cardTool(name, fallback, { compiler, settings, storedCards, turnOf }) {
  return {
    name,
    ...DECLARATIONS[name],
    isConcurrencySafe: () => true,
    async execute(args, execution) {
      const given = withoutBlanks(args);
      /** @type {Outcome | undefined} */
      const outcome =
        "card" in given
          ? await storedCards.outcomeOf(name, given, execution)
          : await compiler.ask({ ask: "call", tool: name, arguments: given }, execution.signal);
      if (outcome?.refusal) throw new Error(outcome.refusal);
      if (!outcome?.program) return handOver("card" in given ? undefined : fallback, args, execution);

      const turn = turnOf(execution.agent);
      const extras = {
        replaces: turn.takeDraftFor(outcome),
        card: outcome.card,
        defaultLabels: settings().language ? [] : outcome.defaultLabels,
      };
      metas.set(args, { ...outcome.program, dshLsp: extras });
      const warnings = turn.warningsFor(execution.callId, outcome);
      return { receipt: receiptFor(outcome, execution, Boolean(warnings)), ...(warnings && { warnings }) };
    },
    output: {
      schema: VALUE_SCHEMA,
      render: (_, { receipt, warnings }) => [{ type: "text", text: [receipt, warnings].filter(Boolean).join("\n") }],
      // DSH refuses what JSON cannot hold, such as an undefined field.
      presentationMeta: (args) => JSON.parse(JSON.stringify(metas.get(args) ?? null)),
    },
  };
}

/**
 * Some models fill in every parameter, and give those that they do not mean an empty value.
 * @param {Arguments} args
 * @returns {Arguments}
 */
function withoutBlanks(args) {
  if (typeof args !== "object" || args === null || Array.isArray(args)) return { spec: args };
  const isBlank = (/** @type {unknown} */ value) => ["null", '""', "{}"].includes(JSON.stringify(value));
  const meant = Object.entries(args).filter(([key, value]) => !(Object.hasOwn(CARD_PARAMETERS, key) && isBlank(value)));
  return Object.fromEntries(meant);
}

/**
 * @param {Tool | undefined} fallback
 * @param {Arguments} args
 * @param {Execution} execution
 */
async function handOver(fallback, args, execution) {
  if (!fallback) throw new Error(COMPILER_IS_DOWN);
  const value = await fallback.execute(args, execution);
  metas.set(args, fallback.output.presentationMeta?.(args, value));
  const blocks = fallback.output.render(args, value);
  return { receipt: blocks.map(({ text }) => text ?? "").join("") };
}

/**
 * @param {Drawn} drawn
 * @param {Execution} execution
 * @param {boolean} isDraft
 */
function receiptFor({ program, repairs }, { agent }, isDraft) {
  const lines = [`Drew ${JSON.stringify(program.title)}.`, repairs];
  if (agent.session.header.origin === "subagent") {
    lines.push("It shows only in your own view, so say in your answer what the user needs to know.");
  } else if (program.kind === "ask" && !isDraft) {
    lines.push("End your turn now. The user's values will come as their next message.");
  }
  return lines.filter(Boolean).join("\n");
}
