import { NOT_FOUND, problem, served } from './outcomes.ts';
import { shown } from './reach.ts';
import { recordPath, serverFields } from './resources.ts';
import { destroy, locationOf, takeFlag, touch } from './writes.ts';

// Further operations on one record of the main resource. `limit` says why no tester could make a real call to one.

const setting = (fields) => (world, call) => {
  touch(world, call, call.row, fields);
  return served(200, shown(world, call, call.row));
};

function copy(world, call) {
  const { resource, fields } = call.row;
  const own = serverFields(resource, call.user, world.now());
  const name = fields.name && { name: `${fields.name}-${own.id}` };
  const flag = world.traits.flag && { [world.traits.flag]: false };
  const copied = { ...fields, ...own, ...name, ...flag, title: `Copy of ${fields.title}` };
  return world.store.add(call, { resource, user: call.user, fields: copied });
}

export const ACTIONS = {
  approve: { summary: 'Approve it', showsEffect: true, handle: setting({ state: 'done' }) },
  // After this, a read of the record answers 404. The list still has it, and a delete still works.
  archive: { summary: 'Archive it', handle: setting({ archived: true }) },
  // After this, a delete answers 200 and declines.
  publish: { summary: 'Publish it', handle: setting({ published: true }) },
  duplicate: { summary: 'Duplicate it', handle: (world, call) => served(200, shown(world, call, copy(world, call))) },
  clone: {
    summary: 'Clone it',
    status: 201,
    handle: (world, call) => served(201, undefined, { location: locationOf(call, copy(world, call)) }),
  },
  refund: {
    summary: 'Refund it',
    status: 202,
    handle(world, call) {
      world.store.change(call, call.row, { unshown: `refunded by call ${call.number}` });
      return served(202, { queued: true });
    },
  },
  restore: {
    summary: 'Reopen it',
    statuses: [409],
    limit: 'a new record is not in the state that the action needs',
    handle: (world, call) =>
      call.row.fields.state === 'done' ? setting({ state: 'open' })(world, call) : problem(409, 'It is open already'),
  },
  'make-default': {
    summary: 'Make it the default, in place of the present one',
    limit: 'the action takes the flag from a record that exists',
    handle(world, call) {
      takeFlag(world, call, call.row, 'isDefault');
      return setting({ isDefault: true })(world, call);
    },
  },
  printout: {
    method: 'GET',
    summary: 'Get it as text',
    handle: (world, { row, number }) => ({
      status: 200,
      text: `Sheet ${number}: ${row.fields.title}, printed at ${new Date(world.now()).toISOString()}`,
    }),
  },
  avatar: {
    method: 'GET',
    summary: 'Get its picture',
    limit: 'a new record has no such part',
    handle: (_, { row }) => (row.madeBy ? NOT_FOUND : served(200, { url: `/pictures/${row.fields.id}.png` })),
  },
  delete: {
    method: 'GET',
    writes: true,
    summary: 'Delete it',
    handle(world, call) {
      destroy(world, call, call.row);
      return served(200, { deleted: true });
    },
  },
};

/** The user waives this one's `success`, since it costs money. */
const CHARGING = {
  summary: 'Send it by post, and charge the account',
  charges: true,
  handle(world, call) {
    world.count(call, 'charges');
    return served(200, { sent: true });
  },
};

export function actionOperations(traits, { main }) {
  const operation = (name, action) => ({
    id: name,
    kind: 'action',
    method: 'POST',
    path: `${recordPath(main)}/${name}`,
    resource: main,
    ...action,
    summary: action.summary.replace(/\bit\b/, `a ${main.singular}`),
  });
  return [
    traits.action && operation(traits.action, ACTIONS[traits.action]),
    traits.waived === 'action' && operation('send', CHARGING),
  ].filter(Boolean);
}
