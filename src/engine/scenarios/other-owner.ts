import { OWNER, usersOf } from '../controls/users.ts';
import { atGateway, OUTSIDER } from '../draft.ts';
import { type Judgement, orHalted, skipped, worstOf } from '../judgement.ts';
import type { OperationMetadata } from '../metadata.ts';
import { tryIds } from './isolation/by-id.ts';
import { tryLists } from './isolation/lists.ts';
import { tryNamedOwner } from './isolation/named-owner.ts';
import { OWASP, type Scenario } from './scenario.ts';

/** A read may list records. A write needs a place in which to name one. */
function namesRecords({ write, parameters = [], slots = [] }: OperationMetadata): boolean {
  return (
    !write ||
    [...parameters, ...slots].some(({ part, resource, names, given, in: place }) =>
      part === 'scope' ? given : place === 'path' || resource || names,
    )
  );
}

/** The other user tries the owner's records: by each id in turn, in its lists, and by naming the owner in a create. */
function keptFrom(
  other: string,
  texts: Pick<Scenario, 'id' | 'title' | 'proves' | 'consequence' | 'subject' | 'remedy' | 'skipsWhenUnsure'>,
): Scenario {
  const scenario: Scenario = {
    ...texts,
    owasp: OWASP.objectLevel,
    cwe: 'CWE-639',
    layer: 'backend',
    tests: 'token',
    needs: `The identity ${other}, and for a write writes=own`,
    caller: atGateway(other),
    identities: [OWNER],
    control: `the owner reaches the record and reads it back, and the ${other} is let in on a record of its own`,
    expect: [403, 404],
    uses: 'owners',
    appliesTo: namesRecords,
    async run(probe) {
      // Of an operation with no id in its path, only a breach or an open question of ownership is worth a red run.
      const mustJudge = probe.operation.parameters?.some(({ part }) => !part) ?? false;
      const excused = (judgement: Judgement): Judgement =>
        judgement.verdict === 'inconclusive' && judgement.finding?.cause !== 'ownership-unknown'
          ? skipped('lacking', judgement.reason)
          : judgement;
      const users = await orHalted(() => usersOf(probe, other));
      if ('verdict' in users) return mustJudge || probe.check.named ? users : excused(users);
      const variants = await tryIds(probe, users, scenario);
      for (const more of variants.some(({ verdict }) => verdict === 'fail') ? [] : [tryLists, tryNamedOwner])
        variants.push(...[await orHalted(() => more(probe, users, scenario))].flat().map(excused));
      return worstOf(variants);
    },
  };
  return scenario;
}

export default [
  keptFrom('peer', {
    id: 'other-owner',
    title: "Another user's record",
    proves:
      'The backend keeps one user, the peer, from reading, listing, changing or using a record of another, the owner.',
    consequence: "Any user can reach another's records.",
    subject: "a call on another user's record",
    remedy: 'Check that the backend compares the caller with the owner of each record that a request names.',
  }),
  keptFrom(OUTSIDER, {
    id: 'other-tenant',
    title: "Another tenant's record",
    proves:
      "The backend keeps a user of another tenant, the outsider, from reading, listing, changing or using the owner's records.",
    consequence: "Any tenant can reach another's records.",
    subject: "a call on another tenant's record",
    remedy: "Check that the backend takes the tenant from the token, and compares it with each record's.",
    skipsWhenUnsure: true,
  }),
];
