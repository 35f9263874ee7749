import { compileWithAjv } from "./ajv.js";
import { Interpreter } from "./interpreter.js";
import type { Schema } from "./schema.js";
import type { ExcusesNull, Validator } from "./validator.js";

/**
 * Ajv judges whole calls, as it is quickest once it has compiled. The interpreter judges their parts, which only a
 * call that needs mending asks about, and everything where Ajv cannot be used.
 *
 * Verdicts inside a recursion are remembered, so each validator that this makes serves one call.
 */
export function validatorFactory(root: Schema, excusesNull: ExcusesNull): () => Validator {
  const compiled = compileWithAjv(root, excusesNull);
  return () => {
    let interpreter: Interpreter | undefined;
    return {
      accepts(schema, value) {
        if (compiled && schema === root) return compiled(value);
        interpreter ??= new Interpreter(excusesNull);
        return interpreter.accepts(schema, value);
      },
    };
  };
}
