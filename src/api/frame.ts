/** A small JSON header and any number of doubles, which travel bit for bit. */
export interface Frame<Header> {
  header: Header;
  numbers: Float64Array;
}

const PREFIX_BYTES = 4;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** The header's length in bytes (uint32), the header padded with spaces to end on a multiple of 8, then the numbers. Little-endian. */
export function packFrame(header: unknown, numbers: Float64Array): Uint8Array<ArrayBuffer> {
  const json = encoder.encode(JSON.stringify(header));
  const start = 8 * Math.ceil((PREFIX_BYTES + json.length) / 8);
  const bytes = new Uint8Array(start + numbers.byteLength);
  new DataView(bytes.buffer).setUint32(0, start - PREFIX_BYTES, true);
  bytes.fill(0x20, PREFIX_BYTES, start).set(json, PREFIX_BYTES);
  new Float64Array(bytes.buffer, start).set(numbers);
  return bytes;
}

/**
 * Undefined if the bytes are no frame. The numbers are copied, as bytes off a socket are not aligned: into `scratch`, if
 * they fit there.
 */
export function unpackFrame(bytes: Uint8Array, scratch?: Float64Array): Frame<unknown> | undefined {
  if (bytes.length < PREFIX_BYTES) return undefined;
  const start = PREFIX_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const count = (bytes.length - start) / 8;
  if (count < 0 || !Number.isInteger(count)) return undefined;
  const numbers = scratch && count <= scratch.length ? scratch.subarray(0, count) : new Float64Array(count);
  new Uint8Array(numbers.buffer, numbers.byteOffset).set(bytes.subarray(start));
  try {
    return { header: JSON.parse(decoder.decode(bytes.subarray(PREFIX_BYTES, start))) as unknown, numbers };
  } catch {
    return undefined;
  }
}
