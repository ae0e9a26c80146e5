// A CLI that runs whole inside our sandbox: whether it can, and under which policy.
import { type Failure, failure } from "../../agents/failures.ts";
import { checkSupport } from "../../agents/support.ts";
import type { Footprint } from "../../agents/types.ts";
import { standInForConfig } from "../../confine/cli_config.ts";
import { inCliSandbox, routesTo } from "../../confine/cli_sandbox.ts";
import { NAMESPACES_FIX } from "../../confine/trial.ts";
import { realPaths } from "../../confine/places.ts";
import { BARE_POLICY, type Policy } from "../../confine/policy.ts";
import type { Network } from "../../confine/types.ts";
import { definedIn, homeDir } from "../../system/context.ts";
import { bestEffort, isDelegateError, messageOf, systemCode } from "../../system/errors.ts";
import { makePrivateDir } from "../../system/files.ts";
import { isInside, join } from "../../system/path.ts";
import { lastLines, oneLine } from "../../system/text.ts";
import { gitPathsOf } from "../../workspace/git/repo.ts";
import type { WorkerRun } from "../run.ts";
import type { Asker } from "./probe.ts";
import { runDirs } from "./start.ts";
import type { Enclosure } from "./types.ts";

const MAX_NAMED_HOSTS = 5;

/** Why our sandbox cannot start, as what to do about it; undefined if it can. */
async function findFault(
  { job: { cwd, env } }: WorkerRun,
  network: Network | undefined,
  ask: Asker,
): Promise<string | undefined> {
  try {
    await using trial = await inCliSandbox(
      ["/bin/sh", "-c", ":"],
      { cwd, policy: BARE_POLICY },
      network,
      env,
    );
    const { error, stderr } = await ask({ path: trial.path }, trial.args);
    const fix = Deno.build.os === "linux" ? NAMESPACES_FIX : "run this outside any other sandbox";
    return error && `${fix} (${oneLine(lastLines(stderr).at(-1) ?? error)})`;
  } catch (error) {
    if (systemCode(error)) return `run this where it can listen on a socket (${messageOf(error)})`;
    if (isDelegateError(error)) return error.message;
    throw error;
  }
}

/** The stage's policy, with what the CLI's own process needs. */
function policyWith(run: WorkerRun, { state, config = [], credentials = [] }: Footprint): Policy {
  const { job, repo, store, outcome: { record } } = run;
  const policy = run.stage!.policy!;
  const home = homeDir(job.env) ?? "/";
  // On macOS a login is in the keychain, whose file the process reads itself.
  const logins = realPaths([...credentials, join(home, "Library/Keychains")]);
  const hidden = policy.hidden.filter((path) => !logins.some((login) => isInside(login, path)));
  const isHidden = (path: string): boolean => hidden.some((dir) => isInside(dir, path));
  // The policy leaves /tmp closed where it holds the home, but no CLI starts without it.
  const belowTemp = realPaths([
    home,
    store,
    record.repo ?? job.cwd,
    repo?.root ?? job.cwd,
    ...gitPathsOf(repo),
  ])
    .filter((path) => !policy.writable.some((dir) => isInside(dir, path)) && !isHidden(path));
  const own = realPaths([...state, ...runDirs(run)]);
  const isLayered = (path: string): boolean => policy.caches.some((dir) => isInside(dir, path));
  return {
    ...policy,
    hidden,
    writable: [...policy.writable, ...realPaths(["/tmp"]).filter((dir) => !belowTemp.includes(dir)), ...own],
    readOnly: [
      ...policy.readOnly,
      ...realPaths(config).filter((path) => !isHidden(path) && !isLayered(path)),
    ],
    readable: [...policy.readable, ...belowTemp, ...logins.filter(isHidden)],
  };
}

function refusalWarnings({ job: { access } }: WorkerRun, hosts: string[]): string[] {
  if (!hosts.length) return [];
  const named = hosts.slice(0, MAX_NAMED_HOSTS).map((host) => oneLine(host, 255));
  const more = hosts.length > named.length ? ` and ${hosts.length - named.length} more` : "";
  const fix = access === "read"
    ? "only a writing run takes --allow-net"
    : `pass ${named.map((host) => `--allow-net ${host}`).join(" ")}`;
  return [`The sandbox blocked ${named.join(", ")}${more}: ${fix}.`];
}

function enclosureOf(run: WorkerRun, footprint: Footprint, network: Network | undefined): Enclosure {
  const { state, config = [], variables = [], needlessHosts = [] } = footprint;
  return {
    async wrap(start, own, held) {
      const { job, outcome: { record: { warnings } } } = run;
      for (const dir of state) bestEffort(() => makePrivateDir(dir));
      held.use(standInForConfig(state[0], config));
      const policy = policyWith(run, footprint);
      const refused = new Set<string>();
      const onRefused = (host: string): void => void (needlessHosts.includes(host) || refused.add(host));
      held.defer(() => void warnings.push(...refusalWarnings(run, [...refused])));
      if (!network) {
        warnings.push(
          `The worker's files were confined, but its network was open: ${job.agent.title}'s hosts are not known.`,
        );
      }
      const isNeeded = (name: string): boolean =>
        own.includes(name) || variables.includes(name) || !network && /^\w+_proxy$/i.test(name);
      const withheld = policy.withheld.filter((name) => !isNeeded(name)).map((name) => [name, undefined]);
      const { path, args, env: added } = held.use(
        await inCliSandbox(
          [start.path, ...start.args],
          { cwd: start.cwd, policy, namespace: run.stage!.namespace },
          network && { ...network, hosts: [...network.hosts, ...policy.allowNet], onRefused },
          job.env,
        ),
      );
      const env = definedIn({ ...start.env, ...Object.fromEntries(withheld), ...policy.env, ...added });
      return { ...start, path, args, env, isWrapped: Deno.build.os === "linux" };
    },
  };
}

/** Settles whether the job's CLI is enclosed. One that is not must do without a shell, or fails if it cannot. */
export async function planEnclosure(run: WorkerRun, ask: Asker): Promise<Failure | undefined> {
  const { job } = run;
  const { agent } = job;
  const footprint = await agent.footprint(job);
  const network = agent.capabilities.knownHosts && footprint.hosts
    ? routesTo(footprint.hosts, job.env)
    : undefined;
  const shellFix = !network && !job.openNetwork
    ? "its hosts are not known, so only full access gives it a shell"
    : footprint.obstacle ?? await findFault(run, network, ask);
  run.job = { ...job, isEnclosed: !shellFix, shellFix };
  run.enclosure = shellFix ? undefined : enclosureOf(run, footprint, network);
  try {
    checkSupport(agent, run.job);
  } catch (error) {
    if (!isDelegateError(error)) throw error;
    return failure("sandbox_unavailable", `${error.message}. For our sandbox: ${shellFix}`);
  }
}
