/** Whether a key of the config's `operations` covers the operation of that name. */
export function covers(key, name) {
  const escaped = key.replace(/[.+?^${}()|[\]\\]/g, '\\$&');
  const pattern = escaped.replace(
    /\/\*\*$|\*\*|\*/g,
    (stars) => ({ '/**': '(/.*)?', '**': '.*', '*': '[^/]*' })[stars],
  );
  return key === '*' || new RegExp(`^${pattern}$`).test(name);
}

/** What the config says of an operation under one key. An exact name beats a glob, and a later glob an earlier one. */
export function configured(config, { name }, setting) {
  const entries = Object.entries(config.operations ?? {}).filter(([key, said]) => said?.[setting] && covers(key, name));
  return (entries.find(([key]) => key === name) ?? entries.at(-1))?.[1][setting];
}
