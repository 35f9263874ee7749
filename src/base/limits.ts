import { requireKnownKeys, requireOption } from "./errors.js";

/** Past a schema limit the tool is left out with a note. Past an argument limit the call is refused as `too-large`. */
export interface Limits {
  schemaBytes: number;
  schemaDepth: number;
  schemaNodes: number;
  argumentBytes: number;
  argumentDepth: number;
  /** Past it, a result's text is cut, and says what is missing. The default is none, or 50,000 with `readResult`. */
  resultCharacters?: number | undefined;
  /** The same for all the results of one turn together. The longest are cut first. The default is 400,000. */
  turnCharacters?: number | undefined;
}

/** Far above any real tool or call, and low enough to answer hostile ones quickly. */
export const DEFAULT_LIMITS: Readonly<Limits> = {
  schemaBytes: 1024 * 1024,
  schemaDepth: 64,
  schemaNodes: 20_000,
  argumentBytes: 16 * 1024 * 1024,
  argumentDepth: 128,
  resultCharacters: Infinity,
  turnCharacters: 400_000,
};

/** Schemas and arguments are walked by recursion, and every runtime's stack holds this much. */
export const MAX_DEPTH = 256;

/** Fills in the defaults. Throws `invalid-option` for a limit that is unknown or out of range. */
export function resolveLimits(given: Partial<Limits> = {}): Limits {
  const limits = { ...DEFAULT_LIMITS };
  requireKnownKeys(given, Object.keys(limits), "limits");
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    const limit = given[name] ?? limits[name];
    requireOption(typeof limit === "number" && limit >= 1, `limits.${name} must be a number, 1 or more.`);
    requireOption(!name.endsWith("Depth") || limit <= MAX_DEPTH, `limits.${name} can be ${MAX_DEPTH} at most.`);
    limits[name] = limit;
  }
  return limits;
}
