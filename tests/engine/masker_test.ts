import assert from "node:assert/strict";
import { Masker } from "../../src/engine/secrets/masker.ts";
import { decode, encode } from "../../src/system/text.ts";

Deno.test("a stream is masked alike wherever its chunks end, overlapping values included", () => {
  const masker = new Masker(["abc123", "abc123-longer", "23-long-tail", "pä/ss\\w0rd"], () => true);
  const text =
    'abc12 abc123abc123 abc123-longer abc123-long-tail "pä/ss\\\\w0rd" p%C3%A4%2Fss%5Cw0rd abc123-lo';
  const expected = 'abc12 [masked][masked] [masked] [masked] "[masked]" [masked] [masked]-lo';
  const bytes = encode(text);
  for (let size = 1; size <= bytes.length; size++) {
    const out: number[] = [];
    const stream = masker.stream((part) => out.push(...part));
    for (let at = 0; at < bytes.length; at += size) {
      const chunk = bytes.slice(at, at + size);
      stream.write(chunk);
      chunk.fill(0);
    }
    stream.end();
    assert.equal(decode(Uint8Array.from(out)), expected, `chunks of ${size}`);
  }
});

Deno.test("a stream holds back only what could begin a secret", () => {
  let out = "";
  new Masker(["abc123"], () => true).stream((part) => out += decode(part)).write(encode("ready? ab"));
  assert.equal(out, "ready? ");
});
