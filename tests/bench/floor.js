// Only the I/O that no run can avoid: the brief, the guard, two `git status`, the worker's stream, a result.
// Arguments: BRIEF OUT-DIR WORKER.
const [briefPath, out, program] = Deno.args;
const status = () => new Deno.Command("git", { args: ["status", "--porcelain"] }).outputSync().stdout;
const start = (name, args, stdout) =>
  new Deno.Command(name, { args, stdin: "piped", stdout, detached: true }).spawn();

const brief = Deno.readFileSync(briefPath);
Deno.mkdirSync(out, { recursive: true });
start("/bin/sh", ["-c", "read line"], "null");
status();
const worker = start(program, [], "piped");
const input = worker.stdin.getWriter();
await input.write(brief);
await input.close();

const events = Deno.openSync(`${out}/events.jsonl`, { write: true, create: true });
const reader = worker.stdout.getReader({ mode: "byob" });
for (let buffer = new ArrayBuffer(65536);;) {
  const { done, value } = await reader.read(new Uint8Array(buffer));
  if (done) break;
  for (let at = 0; at < value.length;) at += events.writeSync(value.subarray(at));
  buffer = value.buffer;
}
const { code } = await worker.status;
Deno.writeTextFileSync(`${out}/result.json`, JSON.stringify({ code, touched: status().length }));
Deno.exit(code);
