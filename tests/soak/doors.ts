// Each headless door, as the shell script that its caller would run. It exits 0 only if the task was done.
import { join } from "node:path";
import { checkout } from "../../tools/checkout.ts";
import { shellWord } from "../../src/system/text.ts";
import { MODELS } from "../protocol/world.ts";

const brief = (name) => `Write ${name}.`;
const call = (cli) => `chore DELEGATE_TEST_MODEL ${MODELS[cli]} '' "caller-$$"`;
/** Keeps a command's output in `$reply`, and shows it too. */
const replyOf = (command) => `reply=$(${command}) || { echo "$reply"; exit 1; }; echo "$reply"`;
const run = (name, cli) => `delegate run '${brief(name)}' --agent ${cli} --json`;
const field = (key) => `"$(printf %s "$reply" | read-json .${key})"`;
const relayFlags = (name) => `--out-dir "$SCRATCH/out/${name}"`;

export const DOORS = {
  relay: (name, cli) => `echo '${brief(name)}' | relay --implementer ${cli} ${relayFlags(name)}`,
  "relay.mjs": (name, cli) => {
    const script = shellWord(join(checkout, `skills/${cli}-delegate/scripts/relay.mjs`));
    return `echo '${brief(name)}' | node ${script} ${relayFlags(name)}`;
  },
  "run.sh": (name, cli) => `echo '${brief(name)}' | run ${call(cli)}`,
  "dispatch.sh": (name, cli) => `reply=$(echo '${brief(name)}' | prepare ${call(cli)})
    dispatch ${MODELS[cli]} chore ${
      ["request_file", "response_file", "run_dir", "observe_file"].map(field).join(" ")
    }`,
  run,
  "run --worktree": (name, cli) =>
    `${replyOf(`${run(name, cli)} --worktree`)}; delegate apply ${field("id")}`,
  "run --detach": (name, cli) => `${replyOf(`${run(name, cli)} --detach`)}; delegate wait ${field("id")}`,
  "run --best-of": (name, cli) => `${run(name, cli)} --best-of 2 --verify 'test -s ${name}.txt'`,
  mcp(name, cli) {
    const hello = {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "soak", version: "1" },
    };
    const call = { name: "run", arguments: { task: brief(name), agent: cli } };
    const lines = [["initialize", hello], ["tools/call", call]]
      .map(([method, params], id) => shellWord(JSON.stringify({ jsonrpc: "2.0", id, method, params })));
    // The server lives as long as its input, which the reader of its answers holds open.
    const pipe = `"$SCRATCH/${name}.fifo"`;
    return `mkfifo ${pipe}
    delegate mcp < ${pipe} | { exec 3> ${pipe}; printf '%s\\n' ${
      lines.join(" ")
    } >&3; read -r _; read -r said; echo "$said"; echo "$said" | grep -q '"completed '; }`;
  },
  batch(name, cli) {
    const tasks = [
      { id: "first", brief: brief(`${name}-first`) },
      { id: "second", brief: brief(`${name}-second`) },
      { id: "last", brief: brief(name), needs: ["first", "second"] },
    ];
    const file = `"$SCRATCH/${name}.json"`;
    return `echo '${JSON.stringify({ defaults: { agent: cli }, tasks })}' > ${file}
    ${replyOf(`delegate batch ${file} --json`)}; delegate apply ${field("id")}`;
  },
};
