import type { Dialect } from "../../src/wire/dialect.js";

/**
 * Ollama reads a schema into fixed structs, on all of its APIs, and drops the rest without a word. From `api/types.go`
 * in ollama/ollama, and from the prompts that version 0.24.0 renders.
 */
export const OLLAMA: Dialect = {
  // A property keeps `type`, `description`, `enum`, `properties`, `required`, `items` and `anyOf`. A title is dropped
  // too, but is not worth a place in the description.
  keywords: ["title"],
  formats: [],
  // A property that is only a `const` or a `$ref` becomes `{}`.
  lacksConst: true,
  lacksReferences: true,
  // The root keeps `type`, `properties` and `required`.
  refusedAtRoot: ["description", "anyOf", "enum"],
  // Its parser for Qwen reads a value by its `type` (`model/parsers/qwen3coder.go`).
  enumsNeedTypes: true,
};
