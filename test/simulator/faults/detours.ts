import { OVERRIDES, ROUTERS } from '../world/routes.ts';
import { hidesRoleCheck, NEVER, whyNoRealCall } from './limits.ts';

// Faults that let a refused caller in by another way of asking.

const isRead = ({ kind }) => kind === 'list' || kind === 'read';
const isChange = ({ kind }) => ['put', 'patch', 'delete'].includes(kind);

/**
 * The way round skips the rules on tokens, or only the rule on roles. In the second case the caller stays who it is, so
 * the records must be ones that it can reach. A variant that an outage or a firewall stops could not be judged.
 */
function detour(scenario, skips, { needs, on, ...rest }) {
  const reachable = skips === 'role' ? { ownership: [undefined, 'tenant'] } : {};
  return {
    scenario,
    skips,
    needs: { outage: NEVER, firewall: NEVER, ...reachable, ...needs },
    on(operation, world) {
      // A read of an id that names nothing gets 404 either way.
      const lacksId = !operation.writes && whyNoRealCall(world, operation);
      return on(operation) && !lacksId && !(skips === 'role' && hidesRoleCheck(world, operation));
    },
    ...rest,
  };
}

function spelling(oddity, skips) {
  const router = Object.keys(ROUTERS).filter((name) => name !== 'redirects' && ROUTERS[name].includes(oddity));
  const on = (operation) => isRead(operation) || operation.kind === 'delete';
  return detour('path-spelling', skips, { breaks: 'spelling', spelling: oddity, needs: { router }, on });
}

const override = (name, skips) =>
  detour('other-method', skips, {
    breaks: 'override',
    override: name,
    // With a create by name, a POST to a record's address is a write of its own, which a tester may leave alone.
    needs: { overrides: ['onPost', 'onAnyMethod'], create: [undefined, 'list', 'wrapped', 'form'] },
    on: isChange,
  });

const older = (major, base, skips) =>
  detour('older-version', skips, {
    breaks: 'olderVersion',
    major,
    needs: { base: [base], older: ['guarded', 'redirects', 'gone'] },
    on: (operation) => isRead(operation) || operation.kind === 'delete',
    exempt: ({ kind }, { traits }) =>
      kind === 'delete' &&
      traits.older === 'gone' &&
      traits.ids !== 'uuid' &&
      "no read shows that the id of the run's record names the same record in the older version",
  });

const alternating = (index) => (index % 2 ? 'role' : 'token');

export const DETOUR_FAULTS = {
  ...Object.fromEntries(
    ['slash', 'case', 'doubled', 'dots', 'encoded', 'semicolon'].map((oddity, index) => [
      `spelling-${oddity}`,
      spelling(oddity, alternating(index)),
    ]),
  ),
  // A HEAD shows only a status, so an API that answers 200 to everything gives nothing away.
  'head-unguarded': detour('other-method', 'token', {
    breaks: 'head',
    needs: { envelope: [undefined, 'data', 'echo'] },
    on: isRead,
  }),
  ...Object.fromEntries(
    Object.keys(OVERRIDES).map((name, index) => [`override-${name}`, override(name, alternating(index))]),
  ),
  'v1-in-server-unguarded': older(1, 'versionInServer', 'token'),
  'v2-in-path-unguarded': older(2, 'versionInPath', 'role'),
  'cors-any-origin': {
    scenario: 'cors',
    breaks: 'cors',
    needs: { outage: NEVER },
    on: (operation) => isRead(operation) || isChange(operation),
  },
};
