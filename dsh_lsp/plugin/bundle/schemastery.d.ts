// DSH provides this package to every bundle.
declare module "@deepseek-ai/schemastery";
