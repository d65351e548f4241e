/** Percent-encodes the literal text of a path or a query, and leaves what is encoded already. */
export function encodeLiteral(text: string): string {
  return text.replace(/%(?![0-9a-f]{2})|[^\w\-.~!$&'()*+,;=:@/?%]+/giu, (found) =>
    encodeURIComponent(Buffer.from(found).toString()),
  );
}

/** Encodes a template, and puts what `placeholder` returns in place of each `{name}`. */
export function encodeTemplate(template: string, placeholder: (name: string) => string): string {
  return template
    .split(/\{([^{}]+)\}/)
    .map((part, index) => (index % 2 === 0 ? encodeLiteral(part) : placeholder(part)))
    .join('');
}
