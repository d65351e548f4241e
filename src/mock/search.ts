type Row = Record<string, unknown>;

const COLUMNS = ['id', 'displayName', 'email', 'department', 'ownerId'];

/** One page of the search, or what is wrong with its query. */
export function search(users: Row[], query: URLSearchParams): { items: Row[]; next_cursor?: string } | string {
  if (!query.get('requesterId')) return 'requesterId is required.';
  const order =
    query
      .get('sort')
      ?.split(',')
      .map((term) => /^(\w+)_(asc|desc)$/.exec(term) ?? []) ?? [];
  if (order.some(([, column = '']) => !COLUMNS.includes(column))) return 'sort takes <field>_asc or <field>_desc.';
  const fields = query.get('fields')?.split(',') ?? COLUMNS;
  if (fields.some((field) => !COLUMNS.includes(field))) return `fields takes ${COLUMNS.join(', ')}.`;
  const limit = Number(query.get('limit') ?? 20);
  if (!Number.isInteger(limit) || limit < 1 || limit > 100) return 'limit takes 1 to 100.';
  const cursor = query.get('next_cursor');
  const start = cursor === null ? (query.get('offset') ?? '0') : Buffer.from(cursor, 'base64url').toString();
  if (!/^\d+$/.test(start)) return 'offset or next_cursor is not valid.';

  const sorted = users.toSorted((a, b) => {
    const differences = order.map(
      ([, column = '', direction]) =>
        String(a[column]).localeCompare(String(b[column])) * (direction === 'asc' ? 1 : -1),
    );
    return differences.find((difference) => difference !== 0) ?? 0;
  });
  const end = Number(start) + limit;
  return {
    items: sorted
      .slice(Number(start), end)
      .map((user) => Object.fromEntries(fields.map((field) => [field, user[field]]))),
    next_cursor: end < sorted.length ? Buffer.from(String(end)).toString('base64url') : undefined,
  };
}
