/**
 * Checks a model's answer for `count` texts, and copies each vector at length 1, so that a dot product is a cosine.
 * Throws what is wrong with it, in words that fit a note.
 */
export function unitVectors(answer: unknown, count: number): Float32Array[] {
  if (!Array.isArray(answer)) throw new Error("it returned no list of vectors");
  if (answer.length !== count) throw new Error(`it returned a list of ${answer.length}, not ${count}`);
  return Array.from(answer, (vector: unknown) => {
    const values = numbersIn(vector);
    // A vector of zeros has no direction, and stays similar to nothing.
    const norm = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) || 1;
    return new Float32Array(values.map((value) => value / norm));
  });
}

function numbersIn(vector: unknown): number[] {
  const values = Array.isArray(vector) || ArrayBuffer.isView(vector) ? Array.from(vector as ArrayLike<number>) : [];
  if (values.length === 0) throw new Error("it returned a vector that is empty, or is no array");
  if (!values.every(Number.isFinite)) throw new Error("it returned a value that is no finite number, such as NaN");
  return values;
}

/** Throws unless the vector can be compared with those of that many dimensions. */
export function requireLength({ length }: Float32Array, dimensions: number | undefined): void {
  if (length !== dimensions) throw new Error(`it returned vectors of different lengths, ${dimensions} and ${length}`);
}

/** Of two vectors of one length. Most of a search's time is spent here, and four products at a step save a third. */
export function dotProduct(left: readonly number[], right: Float32Array): number {
  const inFours = left.length - (left.length % 4);
  let sum = 0;
  for (let at = 0; at < inFours; at += 4) {
    sum +=
      (left[at] as number) * (right[at] as number) +
      (left[at + 1] as number) * (right[at + 1] as number) +
      (left[at + 2] as number) * (right[at + 2] as number) +
      (left[at + 3] as number) * (right[at + 3] as number);
  }
  for (let at = inFours; at < left.length; at++) sum += (left[at] as number) * (right[at] as number);
  return sum;
}
