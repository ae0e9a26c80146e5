import { repoOf } from "../engine/place.ts";
import { listRuns, readRecord, readRuns, type StoredRun } from "../store/read.ts";
import { UserError } from "../system/errors.ts";
import { quote } from "../system/text.ts";

/** The place whose runs are "here": the repository's root, or else the directory. */
export async function currentPlace(): Promise<string> {
  return (await repoOf(Deno.cwd()))?.root ?? Deno.realPathSync(".");
}

/** The run that an id, a unique prefix of one, or `last` names. */
export async function findRun(ref: string | undefined): Promise<StoredRun> {
  if (!ref) throw new UserError("name a run: its id, the start of its id, or last");
  const wanted = ref.toLowerCase();
  if (wanted === "last") {
    const last = readRuns(await currentPlace()).find(({ record }) => !record.partOf);
    if (last) return last;
    throw new UserError(
      "there is no run in this repository yet: `delegate status --all` lists those of others",
    );
  }
  const [entry, other] = listRuns().filter(({ id }) => id.startsWith(wanted));
  if (other) {
    throw new UserError(`${quote(ref)} starts several ids (${entry.id}, ${other.id}): give more of it`);
  }
  const record = entry && readRecord(entry.dir);
  if (record) return { ...entry, record };
  throw new UserError(`there is no run ${quote(ref)}: \`delegate status --all\` lists them`);
}

/** Refuses words that a command has no use for, which are more likely a mistake than noise. */
export function atMost(count: number, words: string[], advice: string = "see --help"): string[] {
  if (words.length <= count) return words;
  throw new UserError(`unexpected argument ${quote(words[count])}: ${advice}`);
}
