import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/node_modules/"] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.node, ...globals.browser, ...globals.worker, ...globals.webextensions },
    },
  },
];
