import { isCollection, isMap, type Node, Pair, type YAMLMap } from 'yaml';
import { newDocument, remark, yamlText } from '../text/yaml-text.ts';

/** One setting of a block of config. */
export interface ConfigLine {
  path: string[];
  value: unknown;
  /** Comments above it, and after it. */
  above?: string[];
  after?: string;
  /** It stands as a comment, since only the user can give its value. */
  isOpen?: true;
}

/** The lines as YAML, a section at a time. Where two have one path, the first stands. */
export function configText(lines: ConfigLine[]): string[] {
  const sections = [...new Set(lines.map(({ path }) => path[0]))];
  return sections.flatMap((section) => {
    const own = lines.filter(({ path }) => path[0] === section);
    const settled = own.filter(({ isOpen }) => !isOpen);
    // Each is a comment at the indentation that it needs once its # is gone.
    const open = own
      .filter(({ isOpen }) => isOpen)
      .flatMap(({ above = [], ...line }) => [...above.map(remark), linesOf([line]).at(-1)?.trim()])
      .map((text) => `  # ${text}`);
    return [...(settled.length > 0 ? linesOf(settled) : [`${section}:`]), ...open];
  });
}

function linesOf(lines: ConfigLine[]): string[] {
  const document = newDocument({});
  for (const { path, value, above = [], after } of lines) {
    if (document.hasIn(path)) continue;
    const parents = path.slice(0, -1);
    if (!isMap(document.getIn(parents, true))) document.setIn(parents, document.createNode({}));
    const [key, node] = [document.createNode(path.at(-1)), document.createNode(value) as Node];
    if (isCollection(node)) node.flow = path.length > 1;
    if (above.length > 0) key.commentBefore = above.map((text) => ` ${remark(text)}`).join('\n');
    if (after) node.comment = ` ${after}`;
    (document.getIn(parents, true) as YAMLMap).add(new Pair(key, node));
  }
  return yamlText(document, true)
    .trimEnd()
    .replace(/\[ ([\d, ]+) \]/g, '[$1]')
    .split('\n');
}
