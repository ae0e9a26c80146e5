import type { Config } from "./schema.ts";

/**
 * Parses and checks a whole config. The parsers are loaded only now, since most runs read no config.
 * @throws {DelegateError} that names the file, the key and what is allowed there.
 */
export async function parseConfig(file: string, source: string): Promise<Config> {
  const { checkConfig } = await import("./schema.ts");
  return await checkConfig(file, source);
}
