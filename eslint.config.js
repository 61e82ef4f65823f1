import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "public"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-eval": "error",
    },
  },
  {
    // TypeScript knows which globals each bundle has.
    files: ["static/**/*.js"],
    rules: { "no-undef": "off" },
  },
  { files: ["packaging/*.js"], languageOptions: { globals: globals.node } },
  {
    // These run in Node, and hand functions to a browser.
    files: ["tests/**/*.js", "bench/**/*.js", ".ci/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
