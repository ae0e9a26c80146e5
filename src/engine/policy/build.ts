// The one policy, for a worker, a pane, the checks or a set-up.
import { planCaches } from "../../confine/caches.ts";
import { holds, isWithin, pathsIn, realPaths, systemTempDirs } from "../../confine/places.ts";
import { MASK_MARKER, type Policy } from "../../confine/policy.ts";
import { isAllowed } from "../../confine/proxy.ts";
import { hostsOfRegistry } from "../../confine/registries.ts";
import { secretNames } from "../../confine/secret_names.ts";
import { allStores, privateDirsOf } from "../../store/location.ts";
import { type Env, homeDir, tempDir } from "../../system/context.ts";
import { ownTempDir } from "../../system/own_temp.ts";
import { dirname, isWindows, join } from "../../system/path.ts";
import { gitPathsOf } from "../../workspace/git/repo.ts";
import { deniedBySettings, projectSecrets, userSecrets } from "./secrets.ts";
import type { Subject } from "./subject.ts";

/** What these hold will later run with the caller's rights. */
const GUARDED_NAMES = [".git", ".claude", ".codex", ".agents", ".delegate"];

/** The temporary directories, but for one that holds the home. A folder of our own then stands in for TMPDIR. */
function temporaryDirs(env: Env): Pick<Policy, "writable" | "env"> {
  const home = realPaths([homeDir(env) ?? []].flat());
  const usable = (dirs: string[]): string[] =>
    realPaths(dirs).filter((dir) => !home.some((path) => holds(dir, path)));
  const TMPDIR = usable([tempDir(env)]).length ? undefined : ownTempDir("delegate-tmp", env);
  return {
    writable: usable([...isWindows ? [] : ["/tmp"], ...systemTempDirs(), TMPDIR ?? tempDir(env)]),
    env: TMPDIR ? { TMPDIR } : {},
  };
}

/** A worker's secret variables. Git stops if one of its numbered settings is missing, so those are masked instead. */
function secretVariables({ role, context, keepEnv }: Subject): Pick<Policy, "withheld" | "env"> {
  const names = role === "worker" ? secretNames(context.env, keepEnv) : [];
  const forGit = names.filter((name) => /^GIT_CONFIG_(KEY|VALUE)_\d+$/.test(name));
  return {
    withheld: names.filter((name) => !forGit.includes(name)),
    env: Object.fromEntries(forGit.map((name) => [name, `${MASK_MARKER}.value`])),
  };
}

/** What must stay as it is, wherever it lies below a writable directory. */
function guardedPaths({ role, root, cwd, repo, checkout, facts }: Subject, allowWrite: string[]): string[] {
  const named = (dirs: string[]): string[] =>
    dirs.flatMap((dir) => GUARDED_NAMES.map((name) => join(dir, name)));
  const inTree = facts.isPrivate
    ? []
    : [...named([root, cwd]), ...repo && role !== "worker" ? [repo.hooksDir] : []];
  return [
    ...[...inTree, ...named(allowWrite), ...checkout ? [checkout] : []].filter((path) =>
      !allowWrite.includes(path)
    ),
    ...facts.isPrivate ? [] : gitPathsOf(repo),
    ...facts.unsaved,
  ];
}

/** What to hide in place of `path`, so that the `opened` paths stay readable. Codex cannot open a file below a denial. */
function around(path: string, opened: string[]): string[] {
  if (isWithin(opened, path)) return [];
  if (!opened.some((each) => holds(path, each))) return [path];
  const entries = realPaths(pathsIn(path)).filter((entry) => dirname(entry) === path);
  return entries.flatMap((entry) => around(entry, opened));
}

export async function buildPolicy(subject: Subject): Promise<Policy> {
  const { role, access, context, root, cwd, repo, facts, allowNet = [], allowRead = [] } = subject;
  const { env } = context;
  const writes = access !== "read" || role === "setup";
  // They were real when they were allowed. By now a worker may have put a link to anywhere in their place.
  const unchanged = (paths: string[]): string[] => realPaths(paths).filter((path) => paths.includes(path));
  const allowWrite = unchanged(subject.allowWrite ?? []);
  const opened = unchanged(allowRead);
  const isOpened = (path: string): boolean => isWithin(opened, path) || allowWrite.includes(path);

  const temp = temporaryDirs(env);
  const tree = realPaths([root, ...facts.isPrivate ? gitPathsOf(repo) : []]);
  const open = [...writes ? [...tree, ...allowWrite] : [], ...temp.writable];
  const stores = realPaths(allStores(context));
  const spare = ownTempDir("delegate-caches", { ...env, ...temp.env });
  const caches = planCaches({
    ...{ env, root, spare },
    canLayer: (dir) => facts.hasNamespace && ![...open, root, ...stores].some((path) => holds(dir, path)),
    isWritable: (dir) => isWithin(writes ? [root, ...allowWrite] : [], dir),
    canReach: (name) =>
      allowNet.length > 0 &&
      hostsOfRegistry(name, [root, cwd], env).some((host) => isAllowed(host, allowNet)),
  });
  const writable = [...new Set([...open, ...caches.layered])];

  const user = userSecrets(subject, isOpened, spare);
  const project = projectSecrets(subject, isOpened);
  const secret = [
    ...[...user.hidden, ...project.hidden, ...await deniedBySettings(subject)].flatMap((path) =>
      around(path, opened)
    ),
    ...stores.flatMap(privateDirsOf),
  ];
  const closed = [...new Set(secret)].filter((path) =>
    !isOpened(path) && path !== root && !temp.writable.includes(path)
  );
  const hidden = closed.filter((path) =>
    holds(root, path) || !closed.some((other) => other !== path && holds(other, path))
  );
  const variables = secretVariables(subject);
  return {
    writable,
    readOnly: realPaths([...guardedPaths(subject, allowWrite), ...stores, ...writes ? [] : tree])
      .filter((path) => isWithin(writable, path) && !(writes && path === root)),
    hidden,
    readable: realPaths([...facts.readable, ...opened, root, ...gitPathsOf(repo)])
      .filter((path) => isWithin(hidden, path) && !hidden.includes(path)),
    caches: caches.layered,
    masks: project.masks.filter(({ path }) => !isWithin(hidden.filter((dir) => holds(root, dir)), path)),
    withheld: variables.withheld,
    env: { ...temp.env, ...caches.env, ...user.env, ...variables.env },
    allowNet,
  };
}
