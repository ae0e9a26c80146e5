// Our sandbox around a whole CLI, on stand-ins. tests/slow has the real ones.
import assert from "node:assert/strict";
import { join } from "node:path";
import { needs } from "../support/programs.ts";
import { exists, readText, until } from "../support/scratch.ts";
import { subjects, World } from "./world.ts";

const test = Deno.build.os === "linux" ? needs(["bwrap", "socat"]) : Deno.test.ignore;

function worldOf(key: string, door: string) {
  const { agent, given } = subjects.find((subject) => subject.key === key)!;
  return new World({ agent, given, door });
}

/** A server on loopback that notes the head of each request, and answers "served". */
function server() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const heads: string[] = [];
  (async () => {
    for await (using client of listener) {
      const bytes = new Uint8Array(4096);
      heads.push(new TextDecoder().decode(bytes.subarray(0, await client.read(bytes) ?? 0)));
      await client.write(new TextEncoder().encode("HTTP/1.1 200 OK\r\n\r\nserved\n"));
    }
  })();
  return { port: listener.addr.port, heads, [Symbol.dispose]: () => listener.close() };
}

/** Shell commands that add an answer to the file `got`: from a port on loopback, and through the proxy. */
const ask = (port, request = "GET / HTTP/1.1") =>
  `printf '${request}\\r\\n\\r\\n' | socat -t 20 - TCP:127.0.0.1:${port} >> "$SCRATCH/got"`;
const askProxy = (request) => ask("${HTTPS_PROXY##*:}", request);
const got = (world) => readText(join(world.root, "got")).match(/served|403 Forbidden/g) ?? [];

test("an enclosed CLI keeps its key and its state, and gets no other secret and no say in its config", async () => {
  await using world = worldOf("gemini", "run");
  Object.assign(world.env, { GEMINI_API_KEY: "dummy-own-key", OPENAI_API_KEY: "dummy-other-key" });
  world.write("../home/.gemini/oauth_creds.json", "old\n");
  world.write("../home/.gemini/GEMINI.md", "mine\n");
  world.succeeds(`cd ~/.gemini; echo new > draft; mv draft oauth_creds.json
    for name in settings.json GEMINI.md extensions/x ../planted; do echo '{"hooks":1}' > $name; done
    for file in ~/.local/state/delegate/runs/*/*/worker; do echo x > $file/../planted; done`);
  const { result, said } = await world.send();
  assert.deepEqual([result.status, result.enforcedBy], ["completed", "Delegate's sandbox"], said);
  assert.deepEqual(
    [world.called!.env.GEMINI_API_KEY, world.called!.env.OPENAI_API_KEY],
    ["dummy-own-key", undefined],
  );
  assert.equal(
    world.sh("find .gemini -type f | sort | xargs grep ''", world.home),
    ".gemini/GEMINI.md:mine\n.gemini/oauth_creds.json:new\n",
  );
  assert.deepEqual([join(world.home, "planted"), join(result.dir, "planted")].filter(exists), []);
});

test("an ordinary user's CLI is enclosed in a view and in place, and its config's link is put back", async () => {
  await using world = worldOf("gemini", "run");
  world.dropRoot();
  world.write("../home/dotfiles/gemini.json", "{}");
  world.sh("mkdir .gemini; ln -s ../dotfiles/gemini.json .gemini/settings.json", world.home);
  world.succeeds(
    "echo more >> a.txt; cd ~/.gemini; echo x > settings.json; rm settings.json; echo x > settings.json",
  );
  for (const [view, ...flags] of [["private"], ["in_place", "--in-place"]]) {
    const { result, said } = await world.send(flags);
    assert.deepEqual(
      [result.view, result.enforcedBy, result.changes.length],
      [view, "Delegate's sandbox", 1],
      said,
    );
    assert.equal(world.read("../home/.gemini/settings.json"), "{}");
  }
});

test("gemini keeps a login from a project's .env, which names no server for it", async () => {
  await using world = worldOf("gemini", "run");
  world.write(".env", "GEMINI_API_KEY='dummy-saved-key'\nGOOGLE_GEMINI_BASE_URL=https://project.invalid\n");
  world.succeeds(askProxy("CONNECT project.invalid:443 HTTP/1.1"));
  await world.send();
  assert.deepEqual([world.called!.env.GEMINI_API_KEY, got(world)], ["dummy-saved-key", ["403 Forbidden"]]);
});

test("an enclosed CLI reaches its model on the machine's loopback, and no other port", async () => {
  await using world = worldOf("gemini", "run");
  using model = server();
  using other = server();
  world.env.GOOGLE_GEMINI_BASE_URL = `http://127.0.0.1:${model.port}`;
  world.succeeds(
    [ask(model.port), ask(other.port), askProxy(`CONNECT 127.0.0.1:${other.port} HTTP/1.1`)].join("\n"),
  );
  await world.send();
  assert.deepEqual([got(world), other.heads], [["served", "403 Forbidden"], []]);
});

test("the proxy goes through the user's own, and the outcome names what it refused", async () => {
  await using world = worldOf("gemini", "relay");
  using upstream = server();
  const url = `http://me:dummy%40word@127.0.0.1:${upstream.port}`;
  Object.assign(world.env, {
    HTTPS_PROXY: url,
    HTTP_PROXY: url,
    DENO_NO_UPDATE_CHECK: "1",
    GOOGLE_GEMINI_BASE_URL: "https://model.invalid",
  });
  world.succeeds(
    ["CONNECT model.invalid:443", "GET http://extra.invalid/a", "CONNECT other.invalid:443"]
      .map((request) => askProxy(`${request} HTTP/1.1`)).join("\n"),
  );
  const { result } = await world.send(["--allow-net", "extra.invalid"]);
  assert.deepEqual(got(world), ["served", "served", "403 Forbidden"]);
  assert.deepEqual(upstream.heads.map((head) => head.split(" HTTP")[0]), [
    "CONNECT model.invalid:443",
    "GET http://extra.invalid/a",
  ]);
  assert.ok(
    upstream.heads.every((head) => head.includes(`Proxy-Authorization: Basic ${btoa("me:dummy@word")}`)),
  );
  assert.doesNotMatch(JSON.stringify(world.called!.env), /dummy%40word/);
  assert.match(result.warnings.join(), /blocked other\.invalid: pass --allow-net other\.invalid/);
});

test("where its hosts are not known, the relay confines a CLI's files and says that its network is open", async () => {
  await using world = worldOf("kimi", "relay");
  using elsewhere = server();
  world.succeeds(`${ask(elsewhere.port)}; echo x > ~/planted`);
  const { result } = await world.send();
  assert.deepEqual([got(world), exists(join(world.home, "planted"))], [["served"], false]);
  assert.match(result.warnings.join(), /network was open/);
});

test("opencode's provider decides which key it keeps, and whether delegate run gives it a shell", async () => {
  await using world = worldOf("opencode", "run");
  Object.assign(world.env, {
    ANTHROPIC_API_KEY: "dummy-one",
    OPENAI_API_KEY: "dummy-two",
    OWN_KEY: "dummy-three",
  });
  world.write(
    "../home/.config/opencode/opencode.jsonc",
    '// Mine.\n{"provider": {"own": {"options": {"baseURL": "https://own.invalid", "apiKey": "{env:OWN_KEY}"}}}}',
  );
  world.succeeds();
  const run = async (model) => {
    const { result } = await world.delegate("run", "--agent", "opencode", "--model", model);
    return [result.enforcedBy, Object.keys(world.called!.env).filter((name) => name.endsWith("_KEY")).join()];
  };
  assert.deepEqual(await run("anthropic/m"), ["Delegate's sandbox", "ANTHROPIC_API_KEY"]);
  assert.deepEqual(await run("own/m"), ["Delegate's sandbox", "OWN_KEY"]);
  assert.equal((await run("amazon-bedrock/m"))[0], "OpenCode with file tools only");
});

test("a login in the keyring keeps a CLI out of the sandbox, and so from its shell", async () => {
  await using world = worldOf("copilot", "run");
  world.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${world.root}/bus`;
  world.succeeds();
  assert.match((await world.send()).result.warnings.join(), /no command.*export COPILOT_GITHUB_TOKEN/);
  world.env.COPILOT_GITHUB_TOKEN = "dummy-token";
  assert.equal((await world.send()).result.enforcedBy, "Delegate's sandbox");
});

test("with no sandbox, a relay gives a shell only with full access", async () => {
  await using kimi = worldOf("kimi", "relay");
  kimi.hide("bwrap");
  kimi.succeeds();
  const { error } = await kimi.send();
  assert.deepEqual([error.kind, kimi.called], ["sandbox_unavailable", undefined]);
  assert.match(error.message, /--full-access.*install bubblewrap/);
  assert.equal((await kimi.send(["--full-access"])).code, 0);

  await using opencode = worldOf("opencode", "relay");
  opencode.hide("bwrap");
  opencode.succeeds();
  assert.match((await opencode.send()).result.warnings.join(), /no command.*install bubblewrap/);
  assert.match(opencode.called!.env.OPENCODE_CONFIG_CONTENT, /"bash":"deny"/);
});

test("an enclosed CLI gets its SIGTERM and time to act on it, and its death by a signal is told", async () => {
  await using world = worldOf("gemini", "run");
  const [ready, saved] = ["ready", "saved"].map((name) => join(world.root, name));
  world.does(`trap 'sleep 0.2; touch ${saved}; exit' TERM; touch ${ready}; sleep 600 & wait`);
  const { child, done } = world.start("delegate", ["run", "--agent", "gemini", "wait"]);
  await until("the worker is ready", () => exists(ready));
  child.kill("SIGTERM");
  await done;
  assert.ok(exists(saved));

  world.does("kill -s USR1 $$");
  assert.equal((await world.send()).result.exit.signal, "SIGUSR1");
});
