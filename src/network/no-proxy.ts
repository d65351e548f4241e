/**
 * NO_PROXY in the one form that Newman and undici read alike: names with commas between them, each standing for its
 * subdomains too. Only undici knows `*.example.com`, and spaces between the names.
 */
export function noProxyList(): string {
  const entries = (process.env.NO_PROXY || process.env.no_proxy || '').split(/[\s,]+/).filter(Boolean);
  return entries.includes('*') ? '*' : entries.map((entry) => entry.replace(/^\*?\.+/, '')).join(',');
}
