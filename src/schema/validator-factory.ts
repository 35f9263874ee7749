import { compileWithAjv } from "./ajv.js";
import { Interpreter } from "./interpreter.js";
import type { Schema } from "./schema.js";
import type { ExcusesNull, Validator } from "./validator.js";

/** Validates the calls of one tool. */
export interface ValidatorFactory {
  /** Whether a whole call is valid. */
  acceptsRoot(value: unknown): boolean;
  /** Verdicts inside a recursion are remembered, so each validator serves one call. */
  create(): Validator;
}

/**
 * Ajv judges whole calls, as it is quickest once it has compiled. The interpreter judges their parts, which only a
 * call that needs mending asks about, and everything where Ajv cannot be used.
 */
export function validatorFactory(root: Schema, excusesNull: ExcusesNull): ValidatorFactory {
  const compiled = compileWithAjv(root, excusesNull);
  return {
    acceptsRoot: compiled ?? ((value) => new Interpreter(excusesNull).accepts(root, value)),
    create() {
      const interpreter = new Interpreter(excusesNull);
      return {
        accepts: (schema, value) =>
          compiled && schema === root ? compiled(value) : interpreter.accepts(schema, value),
      };
    },
  };
}
