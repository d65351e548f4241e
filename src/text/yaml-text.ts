import { Document, isScalar, Scalar, visit } from 'yaml';
import { printable } from './printable.ts';

// YAML for a person to paste or to edit. No text in it can break out of its place, or steer a terminal or a CI system.

/** Characters that a YAML reader refuses, or that would steer a terminal. `##` starts a command in a CI system's log. */
const UNUSUAL = /(?!\n)[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]|#(?=#)/gu;

export function newDocument(value: unknown): Document {
  // Other readers of the file may follow YAML 1.1, to which `no` and `2027-03-31` are not text.
  return new Document(value, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
}

export function yamlText(document: Document, flowCollectionPadding = false): string {
  visit(document, {
    Seq(_, list) {
      list.flow ||= list.items.every(isScalar);
    },
    Scalar(_, scalar) {
      // Only between double quotes can a character be escaped.
      const text = String(scalar.value);
      if (text.includes('\n') || escaped(text) !== text) scalar.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return escaped(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding }));
}

/** A comment's text, on one line. */
export function remark(text: string): string {
  return escaped(printable(text.replaceAll('\n', ' ')));
}

function escaped(text: string): string {
  return text.replace(UNUSUAL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
