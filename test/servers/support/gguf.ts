// Writes the model format that both servers load: GGUF version 3, as docs/gguf.md in ggml-org/ggml describes it.

const ALIGNMENT = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const FLOAT32_TENSOR = 0;

const bytesOf = (numbers) => Buffer.from(numbers.buffer);
const uint32 = (value) => bytesOf(Uint32Array.of(value));
const uint64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const aligned = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

const ENCODERS = {
  uint32,
  string,
  int32: (value) => bytesOf(Int32Array.of(value)),
  float32: (value) => bytesOf(Float32Array.of(value)),
};

function typed(type, value) {
  if (!Array.isArray(value)) return [uint32(TYPES[type]), ENCODERS[type](value)];
  return [uint32(TYPES.array), uint32(TYPES[type]), uint64(value.length), ...value.map(ENCODERS[type])];
}

/** `keys` maps a name to `[type, value]`, and `tensors` to a vector or a list of rows. */
export function toGguf(keys, tensors): Buffer {
  const header = [
    Buffer.from("GGUF"),
    uint32(3),
    uint64(Object.keys(tensors).length),
    uint64(Object.keys(keys).length),
  ];
  for (const [name, [type, value]] of Object.entries(keys)) header.push(string(name), ...typed(type, value));

  let data = Buffer.alloc(0);
  for (const [name, values] of Object.entries(tensors)) {
    const shape = Array.isArray(values[0]) ? [values[0].length, values.length] : [values.length];
    header.push(string(name), uint32(shape.length), ...shape.map(uint64), uint32(FLOAT32_TENSOR), uint64(data.length));
    data = aligned(Buffer.concat([data, bytesOf(Float32Array.from(values.flat()))]));
  }
  return Buffer.concat([aligned(Buffer.concat(header)), data]);
}
