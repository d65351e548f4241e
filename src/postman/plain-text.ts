/** A description's words for a place where Postman renders Markdown: no address, link, markup or variable. */
export function plainText(text: string): string {
  return text
    .replace(/[a-z][a-z0-9+.-]{0,20}:\/\/\S+/gi, '(address)')
    .replace(/\s+/g, ' ')
    .replace(/[\\<[\]]/g, '\\$&')
    .replace(/\{(?=\{)/g, '{ ')
    .trim();
}

/** JSON in which no `{{name}}` stands, so that Postman leaves it alone. */
export function inertJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('{{', '\\u007b\\u007b');
}
