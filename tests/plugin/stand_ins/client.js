// The browser half of the stand-ins. It takes the slots that the card plugin does, until a test swaps in another plugin.

window.__ModuleLoader__.load({
  id: "stand-ins",
  factory: (require) => ({
    inject: ["slots"],
    apply(ctx) {
      const show = (text, options) =>
        ctx.slots.inject(options.name, () =>
          ctx.slots.register(options, () => require("react").createElement("p", null, text)),
        );
      const tail = "conversation.chat.turnTail";
      const row = "tool.call.toolview";
      const undo = [
        show("The card plugin's cards", { name: tail, id: "render-ui-tail" }),
        show("The card plugin's questions", { name: tail, id: "ask-ui-tail" }),
        show("The card plugin's row", { name: row, key: "render_ui" }),
        show("The card plugin's row", { name: row, key: "ask_with_ui" }),
      ];
      window.useAnotherPlugin = async () => {
        for (const remove of undo) await remove();
        show("Another plugin's view", { name: row, key: "render_ui" });
      };
    },
  }),
});
