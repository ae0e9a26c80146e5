import assert from "node:assert/strict";
import { secretsOfProject, secretsOfUser } from "../../src/engine/secrets/known.ts";
import { Masker } from "../../src/engine/secrets/masker.ts";
import { decode, encode } from "../../src/system/text.ts";
import { Scratch } from "../support/scratch.ts";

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

Deno.test("the known values are those of secret variables and settings, in the forms that a program prints", async () => {
  await using world = new Scratch();
  world.write(
    "../home/.aws/credentials",
    "[default]\nregion = eu-west-1\naws_secret_access_key = aws/Secret+01\n",
  );
  world.write(
    "../home/.codex/auth.json",
    '{"tokens":{"refresh_token":"codex-Rt02"},"last_refresh":"2026-01-01"}',
  );
  world.write(
    "../home/.ssh/id_rsa",
    "-----BEGIN PRIVATE KEY-----\nkeyLine03aaa\nkeyLine04==\n-----END PRIVATE KEY-----\n",
  );
  const env = {
    HOME: world.home,
    CACHE_URL: "redis://:redisPw05@cache:6379",
    LOCAL_URL: "postgres://postgres:postgres@localhost/app",
    HEADERS: "Bearer headerToken06-abcdefgh",
    SSH_KEY: `${world.home}/.ssh/id_rsa`,
    EDITOR: "some-editor-07",
  };
  assert.deepEqual(secretsOfUser(env).sort(), [
    "Bearer headerToken06-abcdefgh",
    "aws/Secret+01",
    "codex-Rt02",
    "headerToken06-abcdefgh",
    "keyLine03aaa",
    "keyLine04==",
    "redisPw05",
  ]);
  world.write(".env", 'A_KEY=plain-08x # live\nB_KEY="quo\\"ted09"\nPORT=30000000\n');
  world.write(".env.example", "A_KEY=example-10x\n");
  assert.deepEqual(secretsOfProject([".env", ".env.example"].map((name) => `${world.repo}/${name}`)), [
    "plain-08x # live",
    "plain-08x",
    'quo\\"ted09',
    'quo"ted09',
  ]);
});
