// Stands between a model and the card plugin's two tools. What to do with a card is decided in Python.
//
// DSH works out the stored program from a call's arguments, so a listener cannot change it. Instead, each agent gets
// a shadow of each tool in its own scope. History and the log keep the call as the model wrote it.

import { Child } from "./child.mjs";
import { shadowOf } from "./shadow.mjs";

/** @import { Agent, Attempt, Config, Context, Tool, Undo } from "./types.d.ts" */

export const name = "dsh-lsp";
export const inject = ["tools", "systemPrompt", "agents"];

const HOST = "intelligent-ui";
const TOOLS = ["render_ui", "ask_with_ui"];
const AFTER_THE_HOSTS_SECTION = 2401;
const MOST_WARNINGS_A_TURN = 2;

/**
 * @param {Context} ctx
 * @param {Config | undefined} config
 */
export function apply(ctx, config) {
  const child = new Child(config ?? {}, (message) => ctx.logger.warn(`dsh-lsp: ${message}`));
  /** @type {WeakMap<Agent, { turn: number, warned: Set<string> }>} What each agent was warned of in its present turn. */
  const turns = new WeakMap();
  /** @type {WeakMap<Tool, Tool>} */
  const hostOfShadow = new WeakMap();
  /** @type {Undo[]} */
  const undoShadows = [];
  let heedsChanges = true;

  /** @param {Agent} [agent] */
  function cardTools(agent) {
    return TOOLS.map((tool) => ctx.tools.get(tool, agent)).filter(isTheHosts);
  }

  /**
   * @param {Agent} agent
   * @param {Tool} tool
   */
  function addShadow(agent, tool) {
    const host = hostOfShadow.get(tool) ?? tool; // An agent may inherit another's shadow.
    const shadow = shadowOf(
      host,
      (args) => child.plan({ tool: host.name, arguments: args, host: hostSettings(ctx) }),
      (attempt) => noteFor(attempt, turns.get(agent)?.warned ?? new Set()),
    );
    hostOfShadow.set(shadow, host);
    try {
      undoShadows.push(agent.ctx.tools.register(shadow));
    } catch {
      // The agent is ending, or has a tool of its own by that name. Its calls go straight to the host.
    }
  }

  function removeShadows() {
    for (const undo of undoShadows.splice(0)) undo();
  }

  // An agent's own tools escape its restrictions and outlive the host's, so they are made anew at every change.
  function renewShadows() {
    if (!heedsChanges) return;
    heedsChanges = false; // Each shadow that comes or goes is a change too.
    try {
      removeShadows();
      for (const agent of ctx.agents.list()) {
        for (const tool of cardTools(agent)) addShadow(agent, tool);
      }
    } finally {
      heedsChanges = true;
    }
    if (cardTools().length) void child.start();
  }

  ctx.on("tools/change", renewShadows);
  ctx.on("agent/created", async ({ agent }) => {
    renewShadows();
    if (cardTools(agent).length) await child.start(); // So that the first prompt has our section.
  });
  ctx.on("agent/pre-step", ({ agent, turn }, next) => {
    if (turns.get(agent)?.turn !== turn) turns.set(agent, { turn, warned: new Set() });
    if (cardTools(agent).length) void child.start();
    return next();
  });
  ctx.systemPrompt.section({
    name,
    order: AFTER_THE_HOSTS_SECTION,
    text: ({ scope }) => (cardTools(scope).some((tool) => hostOfShadow.has(tool)) ? child.section : ""),
  });
  ctx.effect(() => {
    renewShadows();
    return () => {
      heedsChanges = false;
      removeShadows();
      child.close();
    };
  });
}

/**
 * Warnings ask for another call, so they are rationed: a model that cannot mend a card must not loop.
 * @param {Attempt} attempt
 * @param {Set<string>} warned
 */
function noteFor({ note, warnings }, warned) {
  if (!warnings || warned.has(warnings) || warned.size >= MOST_WARNINGS_A_TURN) return note;
  warned.add(warnings);
  return `${note}\n${warnings}`.trim();
}

/**
 * Other plugins have a `render_ui` too, in formats of their own.
 * @param {Tool | undefined} tool
 * @returns {tool is Tool}
 */
function isTheHosts(tool) {
  const parameters = tool?.parameters?.properties ?? {};
  return "spec" in parameters && "source" in parameters;
}

/**
 * Read at each call, since they can change while DSH runs.
 * @param {Context} ctx
 */
function hostSettings(ctx) {
  const runtime = [...ctx.registry.values()].find((candidate) => candidate.name === HOST);
  const [fiber] = runtime?.fibers ?? [];
  const { imageHosts, allowHttpImages, language } = fiber?.config ?? {};
  return { imageHosts, allowHttpImages, language };
}
