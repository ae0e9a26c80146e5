import { listRuns, readRecord, readRuns, type StoredRun } from "../store/read.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { repoOf } from "../workspace/git/repo.ts";

/** What the runs of "here" are filed under: the repository's root, or else the directory. */
export async function rootOf(context: Context): Promise<string> {
  return (await repoOf(context))?.root ?? Deno.realPathSync(context.cwd);
}

/** The run that an id, a unique prefix of one, a name or `last` stands for. Of runs with one name, it is the latest. */
export async function findRun(ref: string | undefined, context: Context): Promise<StoredRun> {
  if (!ref) throw new DelegateError("name a run: its id, the start of its id, its name, or last");
  const wanted = ref.toLowerCase();
  if (wanted === "last") {
    // Passing over a record would make an earlier run the last.
    const onUnreadable = ({ message }: Error): never => {
      throw new DelegateError(`${message}; that may be the last run, so name one by its id`);
    };
    const last = readRuns({ ...context, root: await rootOf(context), onUnreadable }).find(({ record }) =>
      !record.partOf && !record.isTrial
    );
    if (last) return last;
    throw new DelegateError(
      "there is no run in this repository yet: `delegate status --all` lists those of others",
    );
  }
  const [entry, other] = listRuns(context).filter(({ id }) => id.startsWith(wanted));
  const named = entry?.id !== wanted &&
    readRuns({ ...context, root: await rootOf(context) }).find(({ record }) =>
      record.name?.toLowerCase() === wanted && !record.partOf
    );
  if (named) return named;
  if (other) {
    throw new DelegateError(`${quote(ref)} starts several ids (${entry.id}, ${other.id}): give more of it`);
  }
  const record = entry && readRecord(entry.dir);
  if (record) return { ...entry, record };
  throw new DelegateError(`there is no run ${quote(ref)}: \`delegate status --all\` lists them`);
}
