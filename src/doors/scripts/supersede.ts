// A prepared run that its requester has moved past is marked, so that nobody waits for it. Each prepared
// run leaves a note in a folder for its type and requester, so the work directory is never listed.
import { keyFor } from "../../mod.ts";
import { bestEffort } from "../../system/errors.ts";
import { listNames, makePrivateDir, readText, remove, writePrivate } from "../../system/files.ts";
import { isOwnDir } from "../../system/own_temp.ts";
import { basename, dirname, join } from "../../system/path.ts";
import { noteEvent, readObservation, type RunFacts, saveObservation } from "./observe.ts";

function folderOf({ observe_file, task_type, requester_session_id }: RunFacts): string {
  return join(
    dirname(observe_file),
    `.delegate-prepared-${Deno.uid()}-${keyFor(`${task_type}-${requester_session_id}`)}`,
  );
}

/** Notes that a run waits to be dispatched. With no requester, it is nobody's to supersede. */
export function notePrepared(facts: RunFacts): void {
  if (!facts.requester_session_id) return;
  bestEffort(() => {
    makePrivateDir(folderOf(facts));
    writePrivate(join(folderOf(facts), basename(facts.observe_file)), String(Date.now()));
  });
}

function supersede(note: string, by: string): void {
  const path = join(dirname(dirname(note)), basename(note));
  const earlier = readObservation(path);
  // Whoever removes the note owns the run: we, or its own dispatch. For the second, this throws.
  Deno.removeSync(note);
  if (earlier?.state.phase !== "prepared") return;
  earlier.state.phase = "superseded";
  noteEvent(earlier, "superseded", { by });
  saveObservation(path, earlier);
}

/** Marks the runs that were prepared before this one, by the same requester for the same type. */
export function supersedeEarlier(facts: RunFacts): void {
  const folder = folderOf(facts);
  if (!facts.requester_session_id || !isOwnDir(folder)) return;
  const preparedAt = (note: string): number => Number(readText(note) ?? Date.now());
  const own = join(folder, basename(facts.observe_file));
  const ownTime = preparedAt(own);
  remove(own);
  for (const note of listNames(folder).map((name) => join(folder, name))) {
    if (preparedAt(note) < ownTime) bestEffort(() => supersede(note, facts.observe_file));
  }
  bestEffort(() => Deno.removeSync(folder));
}
