// Decides which agents get our two tools.
//
// The tools are registered in each agent's own scope. In the global one, we or the card plugin would fail to activate,
// whichever came second.

/** @import { Agent, Context, Offer, Tool, Undo } from "./types.d.ts" */

export const TOOL_NAMES = ["render_ui", "ask_with_ui"];

/**
 * @param {Context} ctx
 * @param {object} options
 * @param {(name: string, fallback?: Tool) => Tool} options.makeTool The fallback is the card plugin's tool.
 * @param {() => void} options.onOffer Called whenever some agent, present or future, would get the tools.
 */
export function offerTools(ctx, { makeTool, onOffer }) {
  /** @type {Map<Agent | undefined, Offer>} */
  const offers = new Map();
  /** @type {Undo[]} */
  const undoRegistrations = [];
  let heedsChanges = true;

  function withdraw() {
    offers.clear();
    for (const undo of undoRegistrations.splice(0)) undo();
  }

  // An agent's own tools escape its restrictions and outlive the card plugin's, so they are made anew at every change.
  function renew() {
    if (!heedsChanges) return;
    heedsChanges = false; // Each of our own registrations is a change too.
    try {
      withdraw();
      const decided = decideOffers(ctx);
      for (const [agent, offer] of decided) if (agent) register(agent, offer);
      if (decided.size) onOffer();
    } finally {
      heedsChanges = true;
    }
  }

  /**
   * @param {Agent} agent
   * @param {Offer} offer
   */
  function register(agent, offer) {
    try {
      for (const { name, fallback } of offer)
        undoRegistrations.push(agent.ctx.tools.register(makeTool(name, fallback)));
      offers.set(agent, offer);
    } catch {
      // The agent is ending, or has a tool of its own by that name.
    }
  }

  const listeners = [ctx.on("tools/change", renew), ctx.on("agent/created", renew), ctx.on("agent/disposed", renew)];
  const browser = ctx.inject(["clientModules"], renew);
  renew();
  return {
    to: (/** @type {Agent | undefined} */ agent) => offers.get(agent),
    stop() {
      heedsChanges = false;
      for (const undo of listeners) undo();
      void browser.dispose();
      withdraw();
    },
  };
}

/**
 * DSH does not say whether an agent's restrictions would admit a tool. So where nobody has registered a name, a probe
 * takes it for a moment. The key `undefined` stands for the agents to come.
 * @param {Context} ctx
 * @returns {Map<Agent | undefined, Offer>}
 */
function decideOffers(ctx) {
  const hasBrowser = ctx.get("clientModules") !== undefined;
  const probes = hasBrowser ? TOOL_NAMES.filter((name) => !ctx.tools.get(name)).map(probeNamed) : [];
  const undoProbes = probes.map((probe) => ctx.tools.register(probe));
  const offers = new Map();
  for (const agent of [undefined, ...ctx.agents.list()]) {
    const visible = TOOL_NAMES.flatMap((name) => ctx.tools.get(name, agent) ?? []);
    if (visible.length && visible.every((tool) => probes.includes(tool) || isTheCardPlugins(tool))) {
      offers.set(
        agent,
        visible.map((tool) => ({ name: tool.name, fallback: probes.includes(tool) ? undefined : tool })),
      );
    }
  }
  for (const undo of undoProbes) undo();
  return offers;
}

/**
 * @param {string} name
 * @returns {Tool}
 */
function probeNamed(name) {
  return { name, description: "", parameters: {}, execute() {}, output: { schema: {}, render: () => [] } };
}

/**
 * Other plugins have a `render_ui` too, in formats of their own. Beside one of those we offer neither tool, since our
 * prompt would teach the model to call it wrongly.
 * @param {Tool} tool
 */
function isTheCardPlugins(tool) {
  const parameters = tool.parameters?.properties ?? {};
  return "spec" in parameters && "source" in parameters;
}
