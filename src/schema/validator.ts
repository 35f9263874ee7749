import type { Schema } from "./schema.js";

/** Judges values against one tool's schema and its parts. */
export interface Validator {
  accepts(schema: Schema, value: unknown): boolean;
}

/** Whether null passes on an optional property, though its schema refuses it. */
export type ExcusesNull = (property: Schema) => boolean;
