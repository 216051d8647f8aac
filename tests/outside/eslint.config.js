import { readdirSync, readFileSync } from "node:fs";

import js from "@eslint/js";
import globals from "globals";

const VIEW_SCRIPT = "src/views/script";
const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc", "write"];

/** The files of the views' script share one scope, so each is told what the others declare and what they use. */
function sharedScope() {
  const folder = new URL(`../../${VIEW_SCRIPT}/`, import.meta.url);
  const files = readdirSync(folder)
    .filter((name) => name.endsWith(".js"))
    .map((name) => {
      const code = readFileSync(new URL(name, folder), "utf8");
      const declared = [...code.matchAll(/^(?:const|let|function|async function) (\w+)/gm)].map((found) => found[1]);
      return { name, declared, words: new Set(code.match(/\w+/g)) };
    });
  return files.map((file) => {
    const others = files.filter((other) => other !== file);
    const exported = file.declared.filter((name) => others.some(({ words }) => words.has(name)));
    const imported = others.flatMap(({ declared }) => declared.map((name) => [name, "readonly"]));
    return {
      files: [`${VIEW_SCRIPT}/${file.name}`],
      languageOptions: { globals: Object.fromEntries(imported) },
      rules: { "no-unused-vars": ["error", { varsIgnorePattern: `^(${exported.join("|")})$` }] },
    };
  });
}

export default [
  js.configs.recommended,
  {
    rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["tests/outside/support/in-browser/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  {
    files: [`${VIEW_SCRIPT}/*.js`],
    rules: {
      "max-len": ["error", 120],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-restricted-globals": ["error", "parseFloat", "DOMParser"],
      "no-restricted-properties": ["error", ...[...MARKUP_SINKS, "toFixed"].map((property) => ({ property }))],
    },
  },
  ...sharedScope(),
];
