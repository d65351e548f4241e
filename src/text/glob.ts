/**
 * The source of the regular expression for a glob. `*` stays within a path segment, `**` crosses
 * segments, a final `/**` also matches the bare prefix, and a lone `*` matches everything.
 */
export function globSource(glob: string): string {
  if (glob === '*') return '^.*$';
  const source = glob.replace(/\/\*\*$|\*\*|\*|[\\^$.|?+()[\]{}]/g, (token) => {
    if (token === '/**') return '(?:[/?#].*)?';
    if (token === '**') return '.*';
    return token === '*' ? '[^/]*' : `\\${token}`;
  });
  return `^${source}$`;
}

export function globMatcher(glob: string): (text: string) => boolean {
  const pattern = new RegExp(globSource(glob));
  return (text) => pattern.test(text);
}

/** Whether a list of globs takes in a name. One that starts with `!` excludes, and with no other, all are in. */
export function selects(globs: string[], name: string): boolean {
  const included = globs.filter((glob) => !glob.startsWith('!'));
  const isExcluded = globs.some((glob) => glob.startsWith('!') && globMatcher(glob.slice(1))(name));
  return !isExcluded && (included.length === 0 || included.some((glob) => globMatcher(glob)(name)));
}
