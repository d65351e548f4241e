import { Parser } from 'htmlparser2';
import { GatefiveError } from '../../errors.ts';
import { readText } from '../../files/read.ts';
import { positionsIn } from '../../text/lines.ts';
import { LOOSE_TEXT, withDirectivesAsChoices } from './directives.ts';
import { descendantsOf, type Element, isTokenCheck } from './element.ts';
import { type PolicyText, policyTextOf } from './embedded.ts';
import { withoutExpressions } from './expressions.ts';

export interface Policy extends Element {
  /** Whether it stands inside a file of another kind. */
  isEmbedded: boolean;
}

/** The elements that hold only other elements. The file itself has the empty name. */
const CONTAINER =
  /^(|policies|fragment|inbound|backend|outbound|on-error|choose|when|otherwise|retry|wait|limit-concurrency|validate-jwt|validate-azure-ad-token|required-claims|claim|audiences)$/;
const SECTION = /^(inbound|backend|outbound|on-error)$/;

/** A `<policies>` or a `<fragment>`. Sections or statements that were copied out of one get it back around them. */
export function readPolicy(file: string): Policy {
  const text = policyTextOf(readText(file, 'file'), file);
  const { top, unclosed } = parse(text, file);
  const isPolicy = (element: Element): boolean =>
    /^(policies|fragment|inbound)$/.test(element.name) || isTokenCheck(element);
  const all = descendantsOf(top);
  if (!all.some(isPolicy)) {
    throw new GatefiveError('file', 'not an API Management policy', {
      file,
      remedy: "Give --apim an XML file that starts with <policies>, or an API's folder in the APIOps layout.",
    });
  }
  const refusal = (problem: string, { place }: Element, remedy: string): GatefiveError =>
    new GatefiveError('file', problem, { file, place: place.slice(file.length + 1), remedy });
  // An element that is left open swallows those after it, and a token check could go unseen.
  if (unclosed) throw refusal(`<${unclosed.name}> is not closed`, unclosed, 'Close it, or export the policy again.');

  const [root, second] = all.filter(({ name }) => name === 'policies' || name === 'fragment');
  if (second) throw refusal('a second policy starts here', second, 'Give --apim a file with one policy.');
  const { isEmbedded } = text;
  if (!root) {
    const name = top.children.some((child) => SECTION.test(child.name)) ? 'policies' : 'fragment';
    return { ...top, name, isEmbedded };
  }
  // What stands around the policy is kept, so that it gets its notice.
  const around = top.children.filter((child) => child !== root);
  return { ...root, children: [...root.children, ...around], isEmbedded };
}

function parse({ xml: written, lineOf }: PolicyText, file: string): { top: Element; unclosed?: Element } {
  const xml = withoutExpressions(written);
  const positionOf = positionsIn(xml);
  const made = (name: string, offset: number): Element => {
    return { name, attributes: {}, children: [], text: '', place: `${file}:${lineOf(positionOf(offset).line)}` };
  };
  const top = made('', 0);
  const open = [top];
  let unclosed: Element | undefined;
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const element = { ...made(name, parser.startIndex), attributes };
        open.at(-1)?.children.push(element);
        open.push(element);
      },
      ontext(text) {
        const parent = open.at(-1) ?? top;
        const last = parent.children.at(-1);
        if (!CONTAINER.test(parent.name)) parent.text += text;
        else if (last?.name === LOOSE_TEXT) last.text += text;
        else if (text.trim())
          parent.children.push({ ...made(LOOSE_TEXT, parser.startIndex + text.search(/\S/)), text });
      },
      onclosetag(_, implied) {
        const element = open.pop() ?? top;
        element.children = withDirectivesAsChoices(element.children);
        if (implied && xml.slice(parser.endIndex - 1, parser.endIndex + 1) !== '/>') unclosed ??= element;
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  top.children = withDirectivesAsChoices(top.children);
  return { top, unclosed };
}
