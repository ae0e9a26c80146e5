#!/usr/bin/env node
// Written by Delegate: starts the executable beside this file, or the next best copy.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

const script = fileURLToPath(import.meta.url);
const env = { ...process.env, DELEGATE_SCRIPT: script, DELEGATE_WRAPPER_PID: String(process.pid) };

// Ends as the program ends. Returns only if it cannot be started.
function become(program, ...args) {
  const child = spawn(program, [...args, ...process.argv.slice(2)], { env, stdio: "inherit" });
  const signals = child.pid ? ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] : [];
  for (const signal of signals) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(code ?? 1);
  });
  return new Promise((resolve) => child.on("error", resolve));
}

await become(script.replace(/\.mjs$/, ""));
await become("delegate");
console.error("relay: Delegate is not installed here: get it as its README says, then run: delegate install");
process.exit(3);
