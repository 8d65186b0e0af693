// It borrows the TypeScript SDK's copy of eslint.
import { createRequire } from "node:module";

const js = createRequire(new URL("../../../client/ts/package.json", import.meta.url))("@eslint/js");
const node = ["Buffer", "URL", "console", "fetch", "performance", "process", "setInterval", "setTimeout"];

export default [
  js.configs.recommended,
  { languageOptions: { globals: Object.fromEntries(node.map((name) => [name, "readonly"])) } },
];
