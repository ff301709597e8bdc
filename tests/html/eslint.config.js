import { createRequire } from "node:module";

// Unlike import, require() follows NODE_PATH to the packages in the build folder.
const { configs } = createRequire(import.meta.url)("@eslint/js");

export default [
  configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names
      "no-shadow": "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names from a log must stay text.",
        })),
      ],
    },
  },
];
