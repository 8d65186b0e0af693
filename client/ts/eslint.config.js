import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "src/gen"] },
  js.configs.recommended,
  ...typescript.config(
    {
      files: ["**/*.ts"],
      extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
      languageOptions: { parserOptions: { projectService: true } },
      rules: {
        eqeqeq: "error",
        "max-len": ["error", 120],
        "max-lines-per-function": ["error", 50],
        "@typescript-eslint/consistent-type-imports": "error",
        "@typescript-eslint/no-confusing-void-expression": [
          "error",
          { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
        ],
        "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
        "@typescript-eslint/switch-exhaustiveness-check": "error",
      },
    },
    {
      files: ["test/**/*.ts"],
      rules: {
        "@typescript-eslint/no-floating-promises": [
          "error",
          { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
        ],
      },
    },
  ),
];
