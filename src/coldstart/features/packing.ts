/** Numbers as base64 text, so that features and models stay small as JSON. */
import * as z from "zod";
import { toBase64 } from "../../records/base64.ts";

/** Values rounded to 16 bits: each is `step` times a whole number. */
export const packedSchema = z.object({ step: z.number().min(0).max(1e30), data: z.base64() });
export type Packed = z.infer<typeof packedSchema>;

export function pack(values: ArrayLike<number>): Packed {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  const step = largest / 32767;
  const wholes = new Int16Array(values.length);
  for (let at = 0; at < values.length && step > 0; at++) wholes[at] = Math.round(values[at] / step);
  return { step, data: toBase64(new Uint8Array(wholes.buffer)) };
}

export function unpack({ step, data }: Packed): Float32Array {
  const bytes = atob(data);
  const values = new Float32Array(bytes.length >> 1);
  for (let at = 0; at < values.length; at++) {
    values[at] = step * (((bytes.charCodeAt(2 * at + 1) << 24) >> 16) | bytes.charCodeAt(2 * at));
  }
  return values;
}

export function packedLength({ data }: Packed): number {
  return ((data.replace(/=+$/, "").length * 3) >> 2) >> 1;
}

/** A set of whole numbers as the gaps between them, about a byte each. 255 carries into the next byte. */
export function packSet(members: Iterable<number>): string {
  const gaps: number[] = [];
  let last = 0;
  for (const member of new Uint32Array(members).sort()) {
    for (; member - last >= 255; last += 255) gaps.push(255);
    gaps.push(member - last);
    last = member;
  }
  return toBase64(new Uint8Array(gaps));
}

export function unpackSet(packed: string): number[] {
  const gaps = atob(packed);
  const members: number[] = [];
  for (let at = 0, member = 0; at < gaps.length; at++) {
    const gap = gaps.charCodeAt(at);
    member += gap;
    if (gap < 255) members.push(member);
  }
  return members;
}

/** Numbers cut to five significant digits, which is all that they know. */
export function rounded(values: ArrayLike<number>): number[] {
  return Array.from(values, (value) => Number(value.toPrecision(5)));
}
