// Sends calls through the plugin's shadow and its child to a host that does nothing, and prints the time of each in ms.

import { json } from "node:stream/consumers";
import { Child } from "../dsh_lsp/plugin/module/child.mjs";
import { shadowOf } from "../dsh_lsp/plugin/module/shadow.mjs";

const { python, calls } = await json(process.stdin);
const child = new Child({ python, timeoutMs: 60_000 }, (message) => {
  throw new Error(message);
});
const host = { execute() {}, output: {} };
await child.start();

const times = [];
for (const args of calls) {
  const tool = "ask" in args ? "ask_with_ui" : "render_ui";
  const shadow = shadowOf(
    host,
    () => child.plan({ tool, arguments: args, host: {} }),
    () => "",
  );
  const began = performance.now();
  await shadow.execute(args);
  times.push(performance.now() - began);
}
console.log(JSON.stringify(times));
