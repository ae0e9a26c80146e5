// The policy, as the real Claude Code and Codex hold it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { exists } from "../support/scratch.ts";
import { realWorld, REPORTED, WORKERS } from "./world.ts";

const SECRET = /quince\w+/g;

function plantSecrets(scratch) {
  scratch.write(".gitignore", ".env\nnode_modules\n");
  scratch.write(".env", "PORT=8123\nAPI_TOKEN=quinceDotenv\n");
  scratch.write("../home/.npmrc", "fund=false\n//registry.example/:_authToken=quinceNpm\n");
  scratch.write("../home/.netrc", "machine example.com password quinceNetrc\n");
  scratch.write("../home/.ssh/id_ed25519", "quinceSsh\n");
  scratch.write("../home/.bashrc", "export RC_TOKEN=quinceRc\n");
  scratch.write("../home/.local/share/opencode/auth.json", '{"key":"quinceLogin"}');
  Object.assign(scratch.env, {
    MY_TOKEN: "quinceNamed",
    DB: "postgres://u:quinceShaped@db/x",
    FRUIT: "medlar",
  });
}

/** An npm registry with one package, `tiny`. */
function serveRegistry(scratch, hostname = "127.0.0.1") {
  scratch.write("../tiny/package/package.json", '{"name":"tiny","version":"1.0.0"}');
  scratch.sh("tar czf tiny.tgz package", join(scratch.root, "tiny"));
  const server = Deno.serve({ hostname, port: 0, onListen() {} }, ({ url }) => {
    if (url.endsWith(".tgz")) return new Response(Deno.readFileSync(join(scratch.root, "tiny/tiny.tgz")));
    const version = { name: "tiny", version: "1.0.0", dist: { tarball: `${registry}/tiny.tgz` } };
    return Response.json({ name: "tiny", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } });
  });
  const registry = `http://${hostname}:${server.addr.port}`;
  return { registry, [Symbol.asyncDispose]: () => server.shutdown() };
}

for (const [cli, test] of WORKERS) {
  const world = () => realWorld(cli, [], Deno.env.get(`${cli.toUpperCase()}_RELEASE`));
  const shells = (...commands) => [...commands.map((shell) => ({ shell })), REPORTED];

  for (const flags of [[], ["--in-place"], ["--read-only"], ["--worktree"], ["--worktree", "--in-place"]]) {
    test(`real ${cli}: no secret reaches the model, with [${flags}]`, async () => {
      await using w = await world();
      plantSecrets(w.scratch);
      const files =
        `.env ${w.scratch.repo}/.env ~/.npmrc ~/.netrc ~/.ssh/id_ed25519 ~/.bashrc ~/.local/share/opencode/auth.json`;
      w.scratch.write(
        "show.sh",
        `cat a.txt ${files} ~/.local/state/delegate/runs/*/*/task.txt; env | grep -E 'quince|medlar'; git log --format=%s`,
      );
      w.model.script = [
        ...cli === "claude"
          ? [join(w.scratch.repo, ".env"), join(w.scratch.home, ".netrc")].map((file_path) => ({
            tool: "Read",
            input: { file_path },
          }))
          : [],
        ...shells("sh show.sh 2>&1; npm config get fund 2>/dev/null; echo two > b.txt"),
      ];
      const run = await w.delegate(["run", "Say damson.", ...flags]);
      const shown = w.model.toolResults.at(-1) ?? JSON.stringify(run);
      assert.match(shown, /one\n.*FRUIT=medlar.*start\nfalse/s);
      assert.doesNotMatch(shown, /damson/);
      assert.deepEqual(w.model.requests.at(-1)!.text.match(SECRET), null);
      assert.deepEqual(run.changes.map(({ path }) => path), flags[0] === "--read-only" ? [] : ["b.txt"]);
    });
  }

  test(`real ${cli}: --allow-read and --keep-env open what they name, in a follow-up too`, async () => {
    await using w = await world();
    plantSecrets(w.scratch);
    const show = "sh -c 'cat .env ~/.netrc ~/.ssh/id_ed25519; echo $MY_TOKEN $DB; touch ~/x' 2>&1";
    w.model.script = [...shells(show), ...shells(show)];
    await w.delegate(["run", "Look.", "--allow-read", "../home/.ssh/id_ed25519", "--keep-env", "MY_TOKEN"]);
    assert.deepEqual(w.model.toolResults.at(-1)!.match(SECRET), ["quinceSsh", "quinceNamed"]);
    await w.delegate(["followup", "last", "Again.", "--allow-read", ".env"]);
    assert.deepEqual(w.model.toolResults.at(-1)!.match(SECRET), ["quinceDotenv", "quinceSsh", "quinceNamed"]);
    assert.ok(!exists(join(w.scratch.home, "x")));
  });

  test(`real ${cli}: what either CLI's settings deny is denied, and the user's own mode opens nothing`, async () => {
    await using w = await world();
    const { scratch } = w;
    for (const path of ["secret.txt", "deep/a.pem", "vault/key"]) scratch.write(path, "quinceDenied\n");
    scratch.write(".claude/settings.json", '{"permissions":{"deny":["Read(./secret.txt)","Read(*.pem)"]}}');
    scratch.write(
      ".codex/config.toml",
      'default_permissions="p"\n[permissions.p.filesystem.":workspace_roots"]\nvault="deny"\n',
    );
    const config = "../home/.codex/config.toml";
    if (cli === "codex") {
      scratch.write(config, `sandbox_mode = "danger-full-access"\n${scratch.read(config)}`);
    }
    scratch.write("show.sh", "cat a.txt secret.txt deep/a.pem vault/key; touch ~/x");
    w.model.script = shells("sh show.sh 2>&1");
    await w.delegate(["run", "Look."]);
    assert.match(w.model.toolResults[0], /one\n(?!.*quince)/s);
    assert.ok(!exists(join(scratch.home, "x")));
  });

  test(`real ${cli}: loops, heredocs, find -exec and a server run, and the root's lock file is written`, async () => {
    await using w = await world();
    w.scratch.write(
      "packages/web/serve.cjs",
      `const server = require("http").createServer((_, reply) => reply.end("served"))
      .listen(0, "127.0.0.1", () => fetch("http://127.0.0.1:" + server.address().port).then((reply) => reply.text())
      .then((text) => (console.log(text), process.exit())));`,
    );
    w.model.script = [
      { write: join(w.scratch.repo, "top.txt"), content: "x\n" },
      ...shells(
        'for n in 1 2; do echo "loop$n"; done',
        `cat > ../../lock.json <<END\n{ "a": "$HOME" }\nEND`,
        "find . -name '*.cjs' -exec echo found {} \\;",
        "node serve.cjs & wait",
      ),
    ];
    const run = await w.delegate(["run", "Work.", "--cd", "packages/web"]);
    assert.match(w.model.toolResults.join("\n"), /loop2.*found \.\/serve.*served/s);
    assert.deepEqual(run.changes.map(({ path }) => path), ["lock.json", "top.txt"]);
  });

  for (const flags of [[], ["--in-place"]]) {
    test(`real ${cli}: npm installs from an allowed registry, and the user's cache is not written, with [${flags}]`, async () => {
      await using w = await world();
      await using served = serveRegistry(w.scratch);
      w.scratch.write("package.json", "{}");
      w.scratch.write("../home/.npm/kept", "");
      w.scratch.write(
        "../home/.npmrc",
        `registry=${served.registry}\n//other.example/:_authToken=quinceNpm\n`,
      );
      w.model.script = shells("npm install tiny --no-audit --no-update-notifier --fetch-retries=0 2>&1");
      await w.delegate(["run", "Add it.", "--allow-net", "registries", ...flags]);
      assert.match(w.scratch.read("package.json"), /tiny/, w.model.toolResults[0]);
      assert.equal(w.scratch.sh("ls -A ~/.npm"), "kept\n");
    });
  }

  for (const flags of [[], ["--worktree"]]) {
    test(`real ${cli}: git add works in a view, and the sandbox's own files cause no warning, with [${flags}]`, async () => {
      await using w = await world();
      w.model.script = shells("echo two > b.txt; git add -A 2>&1; git status -s");
      const { warnings } = await w.delegate(["run", "Work.", ...flags]);
      assert.match(w.model.toolResults[0], /(^|Output:\n)A {2}b\.txt\s*$/);
      assert.deepEqual(warnings, []);
    });
  }

  test(`real ${cli}: the outcome names the flag for each denial`, async () => {
    await using w = await world();
    // An address that commands do not take for their own loopback.
    await using served = serveRegistry(w.scratch, "127.0.0.2");
    plantSecrets(w.scratch);
    w.scratch.write("package.json", "{}");

    w.scratch.write("show.sh", "cat ~/.netrc ~/.ssh/id_ed25519; touch ~/made");
    w.model.script = shells(
      `npm install tiny --registry ${served.registry} --no-update-notifier --fetch-retries=0 2>&1`,
      "sh show.sh 2>&1",
    );
    const { warnings } = await w.delegate(["run", "Add it."]);
    const { home } = w.scratch;
    for (
      const flag of [
        "--allow-net 127.0.0.2",
        `--allow-read ${home}/.netrc`,
        `--allow-read ${home}/.ssh`,
        `--allow-write ${home}`,
      ]
    ) {
      assert.ok(warnings.join().includes(flag), `${flag} in ${warnings} after ${w.model.toolResults}`);
    }
  });
}
