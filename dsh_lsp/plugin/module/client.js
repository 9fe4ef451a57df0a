// DSH loads this classic script into its page. It only imports the browser half, which ./browser_files.mjs serves.

{
  const packageName = "dsh-lsp-python"; // The bundle's build writes its own name here.

  window.__ModuleLoader__.load({
    id: packageName,
    factory: (require) => ({
      apply(ctx) {
        // DSH's page does not wait for us, and works without us if this fails.
        import(new URL(`api/${packageName}/plugin/module/browser/main.js`, document.baseURI).href)
          .then(({ browserPlugin }) => browserPlugin(require("react"), packageName))
          .then((plugin) => ctx.plugin(plugin))
          .catch((error) => console.error("dsh-lsp: cards cannot be drawn", error));
      },
    }),
  });
}
