import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "A name from a pack or a player must stay text. Build elements with dom.js.",
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  {
    files: ["studio/page/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-console": "error", "no-restricted-properties": ["error", ...markup] },
  },
  // A test's callbacks run in the page.
  { files: ["studio/browser/**", ".ci/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
