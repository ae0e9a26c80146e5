/** Markup is short. The bound keeps the patterns below from going over a long line again and again. */
const MAX_MARKED = 1000;

const VERBATIM = /\\([!-/:-@[-`{-~])|(?<!`)(`+)(?!`)(.+?)(?<!`)\2(?!`)|<((?:https?|mailto):[^\s<>]*)>/g;
const LINK = /!?\[([^[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])/g;
const STARS = /(\*{1,3}|~~)(?=[^\s*~])(.*?[^\s])\1/g;
// An underscore inside a word, as in snake_case, is a letter.
const UNDERSCORES =
  /(?<![\w\xc0-\u1fff\u3040-\ud7ff])(_{1,3})(?=[^\s_])(.*?[^\s])\1(?![\w\xc0-\u1fff\u3040-\ud7ff])/g;

/** A heading's visible text: without the markup of links, images, code, emphasis and strikethrough. */
export function plainTitle(source: string): string {
  if (source.length > MAX_MARKED || !/[\\`[*_~<]/.test(source)) return source;
  const kept: string[] = [];
  let text = source.replaceAll("\0", "\ufffd").replace(
    VERBATIM,
    (_, escaped, _ticks, code, address) =>
      `\0${kept.push(escaped ?? code?.replace(/^ (.+) $/, "$1") ?? address) - 1}\0`,
  );
  // Three rounds undo a link around an image, or emphasis within emphasis.
  for (let round = 0; round < 3; round++) {
    text = text.replace(LINK, "$1").replace(STARS, "$2").replace(UNDERSCORES, "$2");
  }
  return text.replace(/\0(\d+)\0/g, (_, index) => kept[index]).trim();
}
