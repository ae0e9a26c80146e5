const TEST_FILE =
  /(^|\/)(tests?|specs?|testdata|__tests__|__snapshots__|__mocks__)\/|(^|[/._-])(tests?|spec)[._-][^/]*$|[a-z]Tests?\.\w+$|(^|\/)conftest\.py$|\.snap$/;

/** Whether a path is a test's, going by the usual names. */
export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}
