import type { Element } from './element.ts';

/** The name of a node for text that stands where only elements belong. A template may turn it into anything. */
export const LOOSE_TEXT = '#text';
/** The attribute that marks a `<choose>` as made from a template's directives. */
export const FROM_TEMPLATE = '#template';

/** A directive of Terraform, Jinja, Liquid, Handlebars, Helm or Octopus, or else a line of other text. */
const PIECE = /(?:[%#]\{|\{%|\{\{)[~\s-]*#?(?<word>\/?\w+)(?<rest>[^}]*)\}+|\S.*?(?=[%#]\{|\{%|\{\{|$)/gm;
const OPENS = /^(if|unless|for|each|range|with)$/;
const CLOSES = /^(end|\/)(if|unless|for|each|with)?$/;

/**
 * Turns a template's `if`, `else` and `for` among an element's children into the `<choose>` that they amount to.
 * Other loose text stays as a node.
 */
export function withDirectivesAsChoices(children: Element[]): Element[] {
  const result: Element[] = [];
  const open: Element[] = [];
  const add = (element: Element): void => void (open.at(-1)?.children.at(-1)?.children ?? result).push(element);
  for (const child of children) {
    if (child.name !== LOOSE_TEXT) {
      add(child);
      continue;
    }
    const made = (name: string, inner: Element[] = []): Element => ({ ...child, name, text: '', children: inner });
    for (const { groups } of child.text.matchAll(PIECE)) {
      const { word = '', rest = '' } = groups ?? {};
      const choice = open.at(-1);
      if (OPENS.test(word)) {
        const opened = { ...made('choose', [made('when')]), attributes: { [FROM_TEMPLATE]: '' } };
        add(opened);
        open.push(opened);
      } else if (choice && /^(else|els?e?if)$/.test(word)) {
        choice.children.push(made(word === 'else' && !/\w/.test(rest) ? 'otherwise' : 'when'));
      } else if (choice && CLOSES.test(word)) open.pop();
      else add(made(LOOSE_TEXT));
    }
  }
  return result;
}
