// Whether runs here get a private view of the tree.
import { MountError, openNamespace } from "../confine/namespace.ts";
import { NAMESPACES_FIX } from "../confine/trial.ts";
import { hasForeignPaths } from "../engine/view/obstacles.ts";
import { preferredStore } from "../store/location.ts";
import { isInCodexSandbox } from "../system/codex_sandbox.ts";
import { tempDir } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { isInside, join } from "../system/path.ts";
import { nearestDirectory } from "../system/readable.ts";
import { toGitPath } from "../workspace/git/path.ts";
import { findUsableRepo } from "../workspace/git/repo.ts";
import { keepsAttributes } from "../workspace/view/syscalls.ts";
import type { Checked } from "./observation.ts";
import type { Prober } from "./prober.ts";

/** As in a run's record. */
export type ViewState = "private" | "in_place";

type Obstacle = [reason: string, fix: string];

const MOVE_STORE =
  "Set DELEGATE_HOME to a directory outside the tree, on a file system such as ext4, XFS or Btrfs.";

/** Mounts a view as a run would, with its upper directory on the store's file system. */
async function tryView(
  { context, containment }: Prober,
  root: string,
  scratch: string,
): Promise<Obstacle | undefined> {
  if (!keepsAttributes(toGitPath(scratch))) {
    return ["the store's file system keeps no extended attributes", MOVE_STORE];
  }
  try {
    const mounts = [{ target: root, lower: [root], upper: join(scratch, "upper") }];
    using _namespace = await openNamespace(containment, mounts, join(scratch, "mounts"), context.env);
  } catch (error) {
    if (!(error instanceof MountError)) throw error;
    const fix =
      `A view needs bubblewrap, Linux 5.11 or later, no mount inside the tree, and a store that is on no overlay. Also ${NAMESPACES_FIX}.`;
    return [`an overlay cannot be mounted (${error.message})`, fix];
  }
}

async function findObstacle(prober: Prober): Promise<Obstacle | undefined> {
  const { context } = prober;
  if (isInCodexSandbox(context.env)) {
    return ["this is Codex's sandbox", "Run Delegate with escalated permissions."];
  }
  const repo = await findUsableRepo(context.cwd, context.env);
  const store = preferredStore(context) ?? tempDir(context.env);
  if (repo && isInside(repo.root, store)) return ["the store lies in the repository", MOVE_STORE];
  if (repo && hasForeignPaths(repo.root, [".git"])) {
    return ["the repository has another owner or group", `Run chown -R "$(id -u):$(id -g)" on it.`];
  }
  const scratch = bestEffort(() =>
    Deno.makeTempDirSync({ dir: nearestDirectory(store), prefix: ".delegate-doctor-" })
  );
  if (!scratch) return ["the store cannot be written", MOVE_STORE];
  try {
    // Outside a repository, only the machine is in question.
    return await tryView(prober, repo?.root ?? Deno.makeTempDirSync({ dir: scratch }), scratch);
  } finally {
    remove(scratch);
  }
}

/** Which a run gets here and, on Linux, how to get the view. */
export async function checkView(prober: Prober): Promise<Checked<ViewState>> {
  if (Deno.build.os !== "linux") return { state: "in_place", findings: [] };
  const [reason, fix] = await findObstacle(prober) ?? [];
  return !reason ? { state: "private", findings: [] } : {
    state: "in_place",
    findings: [{
      id: "view",
      level: "advice",
      message: `Workers edit the checkout itself, since ${reason}.`,
      fix: fix!,
    }],
  };
}
