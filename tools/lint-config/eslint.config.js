import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "dist/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["tools/npm/*.js"], languageOptions: { sourceType: "commonjs" } },
];
