import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "site", "test-results"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  // Tests run in Node, and send functions to the page.
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
