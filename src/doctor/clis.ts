import { locateCli, printedVersion, whyOutdated } from "../agents/installed.ts";
import type { Agent, Program, Settings } from "../agents/types.ts";
import type { Answer } from "../process/ask.ts";
import type { Account } from "../agents/shared/account.ts";
import type { Context } from "../system/context.ts";
import { systemCode } from "../system/errors.ts";
import { shellWord } from "../system/text.ts";
import type { Checked, Observation } from "./observation.ts";
import { type Prober, versionIn } from "./prober.ts";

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

/**
 * The first answer to any of `questions`. They are asked with a throwaway home, since CLIs write there even for
 * `--version`, and then with the real one, which a version manager's shim needs.
 */
async function askAny(
  prober: Prober,
  agent: Agent,
  program: Program,
  questions: string[][],
): Promise<Answer> {
  const { all, own } = prober.scratchHome(agent.homeVariable);
  let answer!: Answer;
  for (const env of [all, own]) {
    for (const args of questions) {
      answer = await prober.ask(program, args, env);
      if (!answer.error || answer.timedOut) return answer;
    }
  }
  return answer;
}

/** Where the CLI's credential comes from. With a file that we may not read, that is unknown. */
async function readAccount(agent: Agent, context: Context): Promise<Account> {
  try {
    if (agent.account) return await agent.account(context);
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
  return { credentials: [] };
}

/** The CLI itself is asked only where its files and variables do not tell. */
async function checkLogin(prober: Prober, agent: Agent, program: Program, account: Account): Promise<Login> {
  const [credential, ...overridden] = account.credentials.filter(({ present }) => present).map(({ source }) =>
    source
  );
  if (credential) return { login: "logged_in", credential, overridden };
  const question = account.otherwise;
  if (typeof question !== "object") return { ...UNKNOWN, login: question ?? "unknown" };
  const env = question.needsHome ? {} : prober.scratchHome(agent.homeVariable).own;
  const { stdout, stderr } = await prober.ask(program, question.args, env);
  const said = `${stdout}\n${stderr}`;
  if (question.loggedOut.test(said)) return { ...UNKNOWN, login: "logged_out" };
  return question.loggedIn.test(said)
    ? { ...UNKNOWN, login: "logged_in", credential: "its own login" }
    : UNKNOWN;
}

/** A release that can serve no run is a problem. One that lacks only a later feature gets advice. */
function checkRelease(agent: Agent, { stdout }: Answer, plain: Settings): Observation[] {
  const version = printedVersion(agent, stdout);
  const problem = whyOutdated(agent, version, plain);
  const reason = problem ?? whyOutdated(agent, version, plain, true);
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
  const settings: Settings = { ...prober.context, access: "write" };
  const program = await locateCli(agent, settings, async (candidate, args) => {
    const { stdout, error } = await askAny(prober, agent, candidate, [args]);
    return error ? undefined : stdout;
  });
  const absent = { agent: key, path: null, version: null, ...UNKNOWN, install };
  if (!program) return { state: absent, findings: [] };
  const { path, args = [], versionArgs = [["--version"]] } = program;
  const answer = await askAny(prober, agent, program, versionArgs);
  // Behind an interpreter, the CLI is its script.
  const state = { ...absent, path: args.at(-1) ?? path, version: versionIn(answer) };
  if (answer.error) {
    const command = [path, ...args, ...versionArgs.at(-1)!].map(shellWord).join(" ");
    const message = `${title} does not start: \`${command}\` ${answer.error}.`;
    const fix = "Run that to see why, or install it again:";
    return { state, findings: [{ id: `${key}.start`, level: "problem", message, fix, lines: [install] }] };
  }
  const account = await readAccount(agent, prober.context);
  const login = await checkLogin(prober, agent, program, account);
  const loggedOut: Observation = {
    id: `${key}.login`,
    level: "problem",
    message: `${title} has no credential.`,
    ...(account.fix ? { fix: account.fix } : { fix: "Log in:", lines: [agent.login] }),
  };
  const findings = [
    ...checkRelease(agent, answer, settings),
    ...login.login === "logged_out" ? [loggedOut] : [],
  ];
  return { state: { ...state, ...login }, findings };
}
