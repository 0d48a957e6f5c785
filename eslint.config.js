import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "service/view/static/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["service/view/static/{js,apps}/**", "service/domains/*/{static,app}/**"],
    languageOptions: { globals: { ...globals.browser, Idiomorph: "readonly" } },
  },
  // Tests also hold functions that run in the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["tests/**"],
    rules: {
      "no-restricted-properties": ["error", { property: "waitForFunction", message: "It takes any promise for true, and so does not wait. Use `until`." }],
    },
  },
];
