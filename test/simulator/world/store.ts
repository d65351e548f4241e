/**
 * The backend's data, with a journal of what each call did to it. A row keeps all its versions, so that a read may lag
 * and a write may take effect later. A row that no call made existed before the run.
 */
export function newStore(clock, longestLag = 0) {
  const rows = [];
  const journal = [];
  // A run makes and removes hundreds of rows, which no lookup should have to pass.
  let recent = [];

  function note(call, row, what, more) {
    const entry = { call, row, what, ...more };
    journal.push(entry);
    call.effects.push(entry);
  }

  /** The row's fields at a time, unless it did not exist then. */
  const fieldsAt = (row, time) =>
    row.removedAt <= time ? undefined : row.versions.findLast(({ at }) => at <= time)?.fields;

  return {
    rows,
    journal,
    fieldsAt,

    /** The rows of a resource that exist now, or that did `lag` milliseconds ago. */
    of: (resource, lag = 0) => recent.filter((row) => row.resource === resource && fieldsAt(row, clock.now - lag)),

    add(call, { resource, user, parent, fields }, delay = 0) {
      const versions = [{ at: call ? clock.now + delay : 0, fields }];
      const row = { resource, user, parent, fields, versions, madeBy: call, removedAt: undefined };
      rows.push(row);
      recent = [...recent.filter(({ removedAt }) => !(removedAt < clock.now - longestLag)), row];
      if (call) note(call, row, 'created');
      return row;
    },

    /** `undescribed` marks an effect that nothing in the description shows. */
    change(call, row, changes, { undescribed = false } = {}) {
      const differs = (name) => JSON.stringify(changes[name]) !== JSON.stringify(row.fields[name]);
      const names = Object.keys(changes).filter(differs);
      if (names.length === 0) return;
      row.fields = { ...row.fields, ...changes };
      row.versions.push({ at: clock.now, fields: row.fields });
      note(call, row, 'changed', { names, undescribed });
    },

    remove(call, row, delay = 0) {
      if (row.removedAt !== undefined) return;
      row.removedAt = clock.now + delay;
      note(call, row, 'removed');
    },
  };
}

/** The value by which a path names the row. */
export const addressOf = (row) => String(row.fields[row.resource.addressedBy]);

export const labelOf = (row) =>
  row.resource.addressedBy ? `${row.resource.plural}/${addressOf(row)}` : row.resource.plural;
