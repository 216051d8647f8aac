import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["src/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
