// The checkout as a stranger gets it, and the real npm to pack and install it with.
import assert from "node:assert/strict";
import { join } from "node:path";
import { checkout } from "../../tools/checkout.ts";
import { homeDir } from "../../src/system/context.ts";
import { decode, shellWord } from "../../src/system/text.ts";
import { Scratch } from "../support/scratch.ts";

const ask = (program, ...args) => decode(new Deno.Command(program, { args }).outputSync().stdout).trim();

let caches: Record<string, string> | undefined;

/** What npm needs, in a scratch home, to reach the registry that this machine uses. */
export const npmEnv = {
  npm_config_userconfig: join(homeDir(Deno.env.toObject())!, ".npmrc"),
  ...Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) =>
      /^(npm_config_(registry|userconfig)|NODE_EXTRA_CA_CERTS|DENO_(CERT|TLS_CA_STORE)|(https?|no)_proxy)$/i
        .test(name)
    ),
  ),
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

/** Runs an npm command that must succeed, on the packages that npm and Deno have fetched already. */
export async function npm(s: Scratch, args: string[], cwd = s.root) {
  caches ??= {
    npm_config_cache: ask("npm", "config", "get", "cache"),
    DENO_DIR: JSON.parse(ask(Deno.execPath(), "info", "--json")).denoDir,
  };
  const env = { ...npmEnv, ...caches, npm_config_prefer_offline: "true", DENO_NO_UPDATE_CHECK: "1" };
  const { code, stdout, stderr } = await s.run(join(s.system, "npm"), args, { cwd, env });
  assert.equal(code, 0, stderr);
  return stdout;
}

/** A new repository that holds the checkout's files as they stand, committed or not. */
export function copyCheckout(s: Scratch) {
  const copy = join(s.root, "source");
  const tree = `git --git-dir=${shellWord(join(copy, ".git"))} --work-tree=${shellWord(checkout)}`;
  s.sh(`git init -q source && ${tree} add -A && ${tree} commit -qm copy`, s.root);
  s.sh("git checkout -q -- .", copy);
  return copy;
}

async function pack() {
  await using s = new Scratch();
  const copy = copyCheckout(s);
  const name = (await npm(s, ["pack"], copy)).trim().split("\n").at(-1)!;
  return Deno.readFileSync(join(copy, name));
}

let packed: Promise<Uint8Array> | undefined;

/** Puts the result of `npm pack` into a world. It is packed once, from a copy that is gone by then. */
export async function tarball(s: Scratch) {
  return s.write("../delegate.tgz", await (packed ??= pack()));
}
