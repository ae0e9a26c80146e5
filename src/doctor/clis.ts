import type { Account } from "../agents/shared/account.ts";
import { findCli, printedVersion, whyOutdated } from "../agents/installed.ts";
import type { Agent } from "../agents/types.ts";
import type { Answer } from "../process/ask.ts";
import { findPrograms, homeDir } from "../system/files.ts";
import { join } from "../system/path.ts";
import { shellWord } from "../system/text.ts";
import type { Checked, Finding } from "./finding.ts";
import { type Prober, versionIn } from "./prober.ts";
import { loadToml } from "../system/toml.ts";

/** One agent CLI on this machine. */
export interface CliState {
  agent: string;
  /** Null if it is not installed. */
  path: string | null;
  version: string | null;
  login: "logged_in" | "logged_out" | "unknown";
  /** Where a headless run takes its credential from, and the other places that hold one. */
  credential: string | null;
  overridden: string[];
  install: string;
}

type Login = Pick<CliState, "login" | "credential" | "overridden">;

const UNKNOWN: Login = { login: "unknown", credential: null, overridden: [] };

/** Asks with a throwaway home, since CLIs write there even for `--version`. A version manager's shim needs the real one. */
async function askVersion(prober: Prober, agent: Agent, path: string): Promise<Answer> {
  const { all, own } = prober.elsewhere(agent.homeVariable);
  let answer!: Answer;
  for (const env of [all, own]) {
    for (const args of agent.versionArgs ?? [["--version"]]) {
      answer = await prober.ask(path, args, env, agent.startsOutside?.({ cwd: Deno.cwd() }));
      if (!answer.trouble || answer.timedOut) return answer;
    }
  }
  return answer;
}

/** The CLI's path and its answer. Under a name that other programs share, only its version can vouch for it. */
async function locate(prober: Prober, agent: Agent): Promise<(Answer & { path: string }) | undefined> {
  const { alias } = agent;
  const path = findCli(agent);
  if (path) return { ...await askVersion(prober, agent, path), path };
  if (!alias) return undefined;
  for (const name of [alias.binary, join(homeDir() ?? "/", ".local", "bin", alias.binary)]) {
    for (const path of findPrograms(name)) {
      const answer = await askVersion(prober, agent, path);
      if (alias.version.test(answer.stdout.trim())) return { ...answer, path };
    }
  }
}

/** The CLI itself is asked only where its files and variables do not tell. */
async function checkLogin(prober: Prober, agent: Agent, path: string, account: Account): Promise<Login> {
  const [credential, ...overridden] = account.credentials.filter(({ present }) => present).map(({ source }) =>
    source
  );
  if (credential) return { login: "logged_in", credential, overridden };
  const question = account.otherwise;
  if (typeof question !== "object") return { ...UNKNOWN, login: question ?? "unknown" };
  const env = question.needsHome ? {} : prober.elsewhere(agent.homeVariable).own;
  const { stdout, stderr } = await prober.ask(path, question.args, env);
  const said = `${stdout}\n${stderr}`;
  if (question.loggedOut.test(said)) return { ...UNKNOWN, login: "logged_out" };
  return question.loggedIn.test(said)
    ? { ...UNKNOWN, login: "logged_in", credential: "its own login" }
    : UNKNOWN;
}

/** A release that can serve no run is a problem. One that lacks only a later feature gets advice. */
function checkRelease(agent: Agent, { stdout }: Answer): Finding[] {
  const version = printedVersion(agent, stdout);
  const plain = { cwd: Deno.cwd(), access: "write" } as const;
  const problem = whyOutdated(agent, version, plain);
  const reason = problem ?? whyOutdated(agent, version, { ...plain, allowNet: ["example.com"] }, true);
  const level = problem ? "problem" : "advice";
  return reason
    ? [{
      id: `${agent.key}.version`,
      level,
      message: `${reason}.`,
      fix: "Update it:",
      lines: [agent.install],
    }]
    : [];
}

/** Whether a CLI is installed, starts, and has a credential. One that is missing is no finding. */
export async function checkCli(prober: Prober, agent: Agent): Promise<Checked<CliState>> {
  const { key, title, install } = agent;
  const found = await locate(prober, agent);
  const state = {
    agent: key,
    path: found?.path ?? null,
    version: found ? versionIn(found) : null,
    ...UNKNOWN,
    install,
  };
  if (!found) return { state, findings: [] };
  if (found.trouble) {
    const command = [shellWord(found.path), ...agent.versionArgs?.at(-1) ?? ["--version"]].join(" ");
    const message = `${title} does not start: \`${command}\` ${found.trouble}.`;
    const fix = "Run that to see why, or install it again:";
    return { state, findings: [{ id: `${key}.start`, level: "problem", message, fix, lines: [install] }] };
  }
  const account = agent.account?.((path) => loadToml(path).content) ?? { credentials: [] };
  const login = await checkLogin(prober, agent, found.path, account);
  const loggedOut: Finding = {
    id: `${key}.login`,
    level: "problem",
    message: `${title} has no credential.`,
    ...(account.fix ? { fix: account.fix } : { fix: "Log in:", lines: [agent.login] }),
  };
  const findings = [...checkRelease(agent, found), ...login.login === "logged_out" ? [loggedOut] : []];
  return { state: { ...state, ...login }, findings };
}
