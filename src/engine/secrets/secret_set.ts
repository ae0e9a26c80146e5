import { looseFiles, pathsIn } from "../../confine/places.ts";
import type { Env } from "../../system/context.ts";
import type { Edit, Version } from "../../workspace/edit.ts";
import { isCommitted } from "../../workspace/git/grep.ts";
import { plain } from "../../workspace/git/path.ts";
import type { Repo } from "../../workspace/types.ts";
import { secretsOfProject, secretsOfUser } from "./known.ts";
import { Masker } from "./masker.ts";

/** Where a run's secrets come from, and what makes a value none. */
export interface SecretSources {
  env: Env;
  cwd: string;
  /** The user's checkout. */
  repo: Repo | null;
  task: string;
  /** The run's private directory. */
  dir: string;
}

/** The secret values that are known to one run. */
export class SecretSet {
  /** HEAD at the run's start, so that a worker cannot make a value public by committing it. */
  commit?: string;
  /** Whether each value is a secret; undefined until it turns up, since git must search every file to tell. */
  #verdicts = new Map<string, boolean | undefined>();
  #masker?: Masker;

  constructor(private sources: SecretSources) {
    const { env, cwd, repo } = sources;
    this.#add(secretsOfUser(env));
    this.addFiles([...new Set([cwd, repo?.root ?? cwd])].flatMap(pathsIn));
  }

  #add(values: string[]): void {
    for (const value of values) {
      if (this.#verdicts.has(value) || this.sources.task.includes(value)) continue;
      this.#verdicts.set(value, undefined);
      this.#masker = undefined;
    }
  }

  #isSecret(value: string): boolean {
    const { repo, dir } = this.sources;
    const verdict = this.#verdicts.get(value) ??
      !(repo && isCommitted(repo, this.commit ?? "HEAD", value, dir));
    this.#verdicts.set(value, verdict);
    return verdict;
  }

  /** Learns the secrets in those of some absolute paths that are files of settings. A directory ends in a slash. */
  addFiles(paths: string[]): void {
    this.#add(secretsOfProject(looseFiles([...new Set(paths)])));
  }

  get isEmpty(): boolean {
    return !this.#verdicts.size;
  }

  /** Masks the values that are known by now. */
  get masker(): Masker {
    return this.#masker ??= new Masker([...this.#verdicts.keys()], (value) => this.#isSecret(value));
  }

  /** The files of a patch to which an edit adds a secret. */
  filesGaining(edits: Edit[]): string[] {
    const valuesIn = (version: Version | undefined): Set<string> =>
      new Set(this.masker.find(version?.read() ?? new Uint8Array()).map(({ value }) => value));
    return edits.filter(({ before, after, ignored }) => {
      if (ignored || this.isEmpty) return false;
      const values = valuesIn(after);
      return values.size && !values.isSubsetOf(valuesIn(before));
    }).map(({ path }) => plain(path));
  }
}
