// A mount namespace that outlasts the programs that run in it. Linux only.
// `mount` makes the overlays, since bubblewrap can do that only from 0.11 on, and cannot make them volatile.
import { supervise } from "../process/supervise.ts";
import type { Containment } from "../process/types.ts";
import type { Env } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { makePrivateDir, remove } from "../system/files.ts";
import { fromLibc } from "../system/libc.ts";
import { join } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { decode, encode, lastLines, oneLine, shellWord } from "../system/text.ts";

/** A directory to show at `target`: `source` as it is, or `lower` (topmost first) under an `upper` that takes all writes. */
export type Mount =
  & { target: string }
  & ({ source: string; readOnly?: boolean } | { lower: string[]; upper: string });

/** A program and its arguments. */
export interface Argv {
  path: string;
  args: string[];
}

/** The mounts, for as long as this is not disposed of. */
export interface Namespace extends Disposable {
  /** The path through which we reach one of its paths. */
  reach(path: string): string;
  /** Runs bubblewrap in the namespace with these options and this command, as the user. */
  bubblewrap(args: string[]): Argv;
  /** Runs a program in the namespace, with no other limit. */
  enter(argv: Argv, cwd: string): Argv;
}

/** Why mounts could not be made. */
export class MountError extends Error {
  override name = "MountError";
}

const O_CLOEXEC = 0o2000000;

/** What root needs for a CLI's own sandbox to start inside ours. */
const ROOT_CAPABILITIES = ["DAC_OVERRIDE", "FOWNER", "CHOWN", "SETFCAP"];

function findTools(env: Env): Record<"bwrap" | "unshare" | "nsenter" | "mount", string> {
  const find = (name: string, PATH: string | undefined, provider: string): string => {
    const path = findProgram(name, { ...env, PATH });
    if (!path) throw new MountError(`${name} is not installed: install ${provider}`);
    return path;
  };
  const system = (name: string): string => find(name, `${env.PATH}:/usr/bin:/bin`, "util-linux");
  return {
    bwrap: find("bwrap", env.PATH, "bubblewrap"),
    unshare: system("unshare"),
    nsenter: system("nsenter"),
    mount: system("mount"),
  };
}

/** The arguments of `mount`. Its options name each directory by a link in `dir`, as they cannot hold a comma or a colon. */
function mountArgs(mount: Mount, dir: string, name: string): string[] {
  if ("source" in mount) {
    return ["--rbind", ...mount.readOnly ? ["-o", "ro"] : [], mount.source, mount.target];
  }
  const link = (
    path: string,
    suffix: string,
  ): string => (Deno.symlinkSync(path, join(dir, name + suffix)), name + suffix);
  const lower = mount.lower.map((path, at) => link(path, `l${at}`)).join(":");
  makePrivateDir(mount.upper);
  makePrivateDir(join(dir, name));
  // Without `volatile`, unmounting would flush the whole file system that the upper directory lies on.
  const options = `lowerdir=${lower},upperdir=${link(mount.upper, "u")},workdir=${name},userxattr,volatile`;
  return ["-t", "overlay", "-o", options, "overlay", mount.target];
}

/** Holds open a process's namespaces and root, which then last until we close them or die. Gives our paths to them. */
function holdOpen(pid: number, held: DisposableStack): string[] {
  const open = fromLibc("open", { parameters: ["buffer", "i32"], result: "i32" });
  const close = fromLibc("close", { parameters: ["i32"], result: "i32" });
  return ["ns/user", "ns/mnt", "root"].map((name) => {
    const descriptor = open.call(new Uint8Array(encode(`/proc/${pid}/${name}\0`)), O_CLOEXEC);
    if (descriptor < 0) throw new MountError(`/proc does not show the namespace of process ${pid}`);
    held.defer(() => close.call(descriptor));
    return `/proc/${Deno.pid}/fd/${descriptor}`;
  });
}

/** The kernel leaves a directory in each work directory that even its owner may not enter. */
function removeWorkDirs(dir: string, count: number): void {
  for (let at = 0; at < count; at++) bestEffort(() => Deno.chmodSync(join(dir, String(at), "work"), 0o700));
  remove(dir);
}

/**
 * Makes the mounts, in order. `dir` is a new directory for its own files, on the file system of every `upper`.
 * @throws {MountError}
 */
export async function openNamespace(
  containment: Containment,
  mounts: Mount[],
  dir: string,
  env: Env,
): Promise<Namespace> {
  const { bwrap, unshare, nsenter, mount } = findTools(env);
  makePrivateDir(dir);
  const commands = mounts.map((each, at) =>
    [mount, "-n", ...mountArgs(each, dir, String(at))].map(shellWord).join(" ")
  );
  const mounted = Promise.withResolvers<true>();
  let said = "";
  using held = new DisposableStack();
  held.defer(() => removeWorkDirs(dir, mounts.length));
  // The shell stays until we hold its namespace.
  const holder = supervise(containment, {
    path: unshare,
    args: ["-Urm", "/bin/sh", "-ec", [...commands, "echo", "read -r _"].join("\n")],
    cwd: dir,
    env: { LC_ALL: "C" },
    stdin: "piped",
    stdout: () => mounted.resolve(true),
    stderr: (bytes) => said += decode(bytes),
    sparesStrays: true,
  });
  if (await Promise.race([mounted.promise, holder.ended]) !== true) {
    throw new MountError(oneLine(lastLines(said)[0] ?? "the mounts failed"));
  }
  let user: string, mountSpace: string, root: string;
  try {
    [user, mountSpace, root] = holdOpen(holder.pid, held);
  } finally {
    holder.endInput();
    await holder.ended;
  }
  const identity = [
    ...["--unshare-user", "--uid", String(Deno.uid()), "--gid", String(Deno.gid()), "--cap-drop", "ALL"],
    ...Deno.uid() === 0 ? ROOT_CAPABILITIES.flatMap((name) => ["--cap-add", `CAP_${name}`]) : [],
  ];
  const bubblewrap = (args: string[]): Argv => ({
    path: nsenter,
    args: [
      `--user=${user}`,
      `--mount=${mountSpace}`,
      "--preserve-credentials",
      "--",
      bwrap,
      ...identity,
      ...args,
    ],
  });
  const kept = held.move();
  return {
    bubblewrap,
    reach: (path) => root + path,
    enter: ({ path, args }, cwd) => bubblewrap(["--dev-bind", "/", "/", "--chdir", cwd, "--", path, ...args]),
    [Symbol.dispose]: () => kept.dispose(),
  };
}
