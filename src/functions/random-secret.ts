/** 192 random bits, in hexadecimal. */
export function randomSecret(): string {
  return crypto.getRandomValues(new Uint8Array(24)).toHex();
}
