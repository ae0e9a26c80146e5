export const CR = 13;
export const LF = 10;

/** The bytes with each CRLF as LF, as git stores a text. */
export function withLf(bytes: Uint8Array): Uint8Array {
  return bytes.filter((byte, at) => byte !== CR || bytes[at + 1] !== LF);
}

/** The bytes with each lone LF as CRLF, as git may check a text out. */
export function withCrlf(bytes: Uint8Array): Uint8Array {
  const converted = new Uint8Array(bytes.length * 2);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === LF && bytes[at - 1] !== CR) converted[length++] = CR;
    converted[length++] = bytes[at];
  }
  return converted.subarray(0, length);
}
