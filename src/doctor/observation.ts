/** Something that `doctor` found, and its cure. A problem stops some kind of run; advice does not. */
export interface Observation {
  /** A stable name for programs, such as `claude.login`. */
  id: string;
  level: "problem" | "advice";
  message: string;
  fix: string;
  /** A command to run or settings to add, to be copied as they are. */
  lines?: string[];
}

/** What one check saw, and what is wrong with it. */
export interface Checked<State> {
  state: State;
  findings: Observation[];
}
