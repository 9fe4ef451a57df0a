// Loads the stand-in for the card plugin, and gives a script a tool with which to change things while DSH runs.

import * as cardPlugin from "./card_plugin.mjs";

export const inject = ["tools"];

function tool(name, properties, execute) {
  const output = { schema: { type: "string" }, render: (_, text) => [{ type: "text", text }] };
  return { name, description: name, parameters: { type: "object", properties }, execute, output };
}

export async function apply(ctx, config) {
  let host = ctx.plugin(cardPlugin, config ?? {});
  await host;
  let undo;
  const actions = {
    async configure(settings) {
      await host.dispose();
      await (host = ctx.plugin(cardPlugin, settings));
    },
    removeCardPlugin: () => host.dispose(),
    restrict: (filter, agent) => (undo = agent.ctx.tools.restrict(filter)),
    undo: () => undo(),
    async useAnotherPlugin() {
      await host.dispose();
      ctx.tools.register(tool("render_ui", { spec: { type: "object" } }, async (args) => JSON.stringify(args)));
    },
    followUp: (text, agent) =>
      agent.followup({ id: text, role: "user", content: [{ type: "text", text }], source: { kind: "user" } }),
  };
  ctx.tools.register(
    tool("backstage", {}, async ({ action, argument }, { agent }) => {
      await actions[action](argument, agent);
      return "done";
    }),
  );
}
