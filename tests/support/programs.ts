// The system programs that tests use, and what happens when one is missing.
import { dirname, join } from "node:path";
import { stat } from "../../src/system/files.ts";
import { findProgram } from "../../src/system/programs.ts";

/** The program that a name runs on the developer's own PATH. */
export const installed = (name: string) => findProgram(name, Deno.env.toObject());

// Named one by one: any directory on a developer's PATH may also hold their own, logged-in agent CLI.
const ALLOWED = `[ awk base64 basename bash bwrap cat chmod chown cksum cmp comm cp cut dash date dd df diff
  dirname du echo env expr false find fish flock getconf git git-crypt git-lfs git-receive-pack git-upload-pack grep gzip
  head hostname iconv id kill ldd less ln locale ls mkdir mkfifo mktemp mount mv nice nohup od paste perl pgrep
  printenv printf ps pwd readlink realpath rm rmdir sandbox-exec script sed seq setsid sh sha256sum shasum sleep
  socat sort stat strace stty sync tail tar tee test timeout tmux touch tput tr true truncate tty umount uname
  uniq unshare wc which whoami xargs yes zsh`.split(/\s+/);

/** Node and its tools. A version manager's shim needs the user's home, so this asks Node where it is. */
function nodePrograms() {
  if (!installed("node")) return [];
  const { stdout } = new Deno.Command("node", { args: ["-p", "process.execPath"] }).outputSync();
  const node = new TextDecoder().decode(stdout).trim();
  const beside = (name) => join(dirname(node), name);
  const tools = ["npm", "npx"].map((name) => [name, stat(beside(name)) ? beside(name) : installed(name)]);
  return [["node", node], ...tools];
}

/** The installed programs that a scratch PATH offers, as `[name, path]`. */
export const systemPrograms = [...ALLOWED.map((name) => [name, installed(name)]), ...nodePrograms()]
  .filter(([, path]) => path);

const DEBIAN_PACKAGES = { bwrap: "bubblewrap", ps: "procps", unshare: "util-linux", setsid: "util-linux" };

/** What Claude Code's sandbox needs. On macOS it uses the system's own. */
export const CLAUDE_SANDBOX = Deno.build.os === "linux" ? ["bwrap", "socat"] : [];

/**
 * A `Deno.test` for tests that need system programs. Without them the test is skipped, and its name gives the
 * install command. Under `CI=true` it fails instead.
 *
 *     needs(["tmux"])("a message arrives whole", async () => { … });
 */
export function needs(programs: string[]) {
  const missing = programs.filter((name) => !installed(name));
  const install = Deno.build.os === "darwin"
    ? `brew install ${missing.join(" ")}`
    : `sudo apt-get install ${missing.map((name) => DEBIAN_PACKAGES[name] ?? name).join(" ")}`;
  const reason = `needs ${missing.join(" and ")}: ${install}`;
  return (name: string, fn: (context: Deno.TestContext) => void | Promise<void>) => {
    if (missing.length === 0) return Deno.test(name, fn);
    Deno.test(`${name} (${reason})`, { ignore: Deno.env.get("CI") !== "true" }, () => {
      throw new Error(reason);
    });
  };
}
