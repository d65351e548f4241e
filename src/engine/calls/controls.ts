import type { Context } from '../context.ts';
import { isEmpty, isSuccess, passedAuthorisation } from '../judge/classifiers.ts';
import type { Deciding } from '../judge/evidence.ts';
import { notSent, unlessHalted } from '../judgement.ts';
import type { Target } from '../metadata.ts';
import type { Credentials } from '../prepare/compose.ts';
import { fillText } from '../prepare/fill.ts';
import { type Form, hasHarmlessForm, needsAbsence, partsOf } from '../prepare/forms.ts';
import { isConfigured } from '../prepare/grants.ts';
import { authorisedBearer, needsToken, VALID } from '../prepare/tokens.ts';
import { runsSuccess } from '../selection.ts';
import { holdsBackendCredential, reachesBackend } from '../settings.ts';
import type { ControlName, Observation } from '../state.ts';
import { dataCall } from '../test-data/data-calls.ts';
import { buildCall, type Call, exchangeOf, makeControl } from './call.ts';

// Makes the controls that a judge asks for. A control never sends what a backend could act on, unless the
// write level allows that.

interface Recipe {
  purpose: string;
  target: Target;
  /** Whose token it carries. */
  caller: 'same' | 'authorised' | 'nobody';
  absentIds?: true;
  withKey?: true;
}

const DIRECT: Recipe = {
  purpose: "The same token, straight to the backend with the backend's right credential",
  target: 'backend',
  caller: 'same',
};
const VALID_DIRECT: Recipe = {
  purpose: 'The same call, straight to the backend with the right credential and token',
  target: 'backend',
  caller: 'authorised',
};

const RECIPES: Record<Exclude<ControlName, 'absenceRead'>, Recipe> = {
  authorised: { purpose: 'The same call with a valid key and token', target: 'gateway', caller: 'authorised' },
  authorisedDirect: VALID_DIRECT,
  authorisedDirectWithKey: {
    ...VALID_DIRECT,
    purpose: `${VALID_DIRECT.purpose}, and the subscription key`,
    withKey: true,
  },
  direct: DIRECT,
  directAgain: DIRECT,
  anonymous: { purpose: 'No credentials, to see what the gateway answers anyone', target: 'gateway', caller: 'nobody' },
  anonymousDirect: {
    purpose: 'No credentials, to see what the backend answers anyone',
    target: 'backend',
    caller: 'nobody',
  },
  absent: {
    purpose: 'The same token, with an id that names nothing',
    target: 'gateway',
    caller: 'same',
    absentIds: true,
  },
  authorisedAbsent: {
    purpose: 'A valid token, with an id that names nothing',
    target: 'gateway',
    caller: 'authorised',
    absentIds: true,
  },
};

/** Runs a decision, and makes each control that it asks for. */
export async function decide<Decision>(context: Context, call: Call, deciding: Deciding<Decision>): Promise<Decision> {
  let step = deciding.next();
  while (!step.done) step = deciding.next(await control(context, call, step.value));
  return step.value;
}

/** A control's observation: this check's, an earlier check's, or a new one. */
export async function control(context: Context, call: Call, name: ControlName): Promise<Observation | undefined> {
  if (name === 'absenceRead') return readAbsence(context);
  const { log, known } = context;
  const recipe = RECIPES[name];
  const earlier = known.controls[name];
  if (log.observed[name] === undefined) {
    const stillHolds = earlier && (earlier.form !== 'harmless' || controlForm(context, call, recipe) !== 'valid');
    log.observed[name] = stillHolds ? earlier : ((await unlessHalted(() => make(context, call, recipe))) ?? null);
  }
  return log.observed[name] ?? undefined;
}

/** The controls that this check took over from earlier ones, for its result. */
export function recalledControls({ log, known }: Context): Context['log']['controls'] {
  return Object.entries(RECIPES).flatMap(([name, { purpose }]) => {
    const observation = log.observed[name as ControlName];
    return observation && observation === known.controls[name as ControlName]
      ? { purpose, ...exchangeOf(observation) }
      : [];
  });
}

/** Makes a valid read before a refusal, so that a cache which would serve anyone is full. */
export async function fillCaches(context: Context, call: Call): Promise<void> {
  const name = call.credentials.target === 'gateway' ? 'authorised' : 'authorisedDirect';
  const earlier = context.known.controls[name];
  if (earlier && String(earlier.values) === String(call.values)) return;
  context.log.observed[name] = (await unlessHalted(() => make(context, call, RECIPES[name]))) ?? null;
}

/** The credentials with which a call should be let in. */
export async function validCredentials(context: Context, target: Target): Promise<Credentials> {
  const { operation, host } = context;
  // Behind a public route the backend may still want a token, which the gateway then supplies.
  const withToken = needsToken(operation) || (target === 'backend' && isConfigured(VALID, host.variable));
  const authorization = withToken ? `Bearer ${(await authorisedBearer(context, operation)).token}` : undefined;
  return { target, credential: 'right', authorization, forwardedKey: forwardedKey(context) };
}

/** Direct calls carry the subscription key only once the backend was shown to want it. */
export function forwardedKey({ known, operation }: Context): Credentials['forwardedKey'] {
  return passedAuthorisation(known.controls.authorisedDirectWithKey ?? undefined, operation) ? 'right' : 'none';
}

/** Ends the check if a read finds something under the made-up id, as a backend that reads ids loosely may. */
export async function requireAbsence(context: Context): Promise<void> {
  const answer = (await readAbsence(context))?.answer;
  if (!answer || !isSuccess(answer) || (isEmpty(answer) && answer.status !== 204)) return;
  const remedy = 'Check how the backend reads this id. Set writes to own, or waive the operation.';
  notSent(
    'made-up-id-exists',
    'a read found something under the made-up id, so a write to it could change data',
    remedy,
  );
}

async function readAbsence(context: Context): Promise<Observation | undefined> {
  const { operation, log, known, host } = context;
  const read = operation.write?.absenceRead;
  if (read && log.observed.absenceRead === undefined && !known.controls.absenceRead) {
    const values = partsOf(operation, 'harmless').values.map((value) => fillText(host, value, {}, encodeURIComponent));
    const made = await dataCall(context, read, values);
    log.observed.absenceRead = made
      ? { form: 'read', values, guessed: [], request: made.request, answer: made.answer }
      : null;
    if (made)
      log.controls.push({ purpose: 'A read of the made-up id, to see that it names nothing', ...exchangeOf(made) });
  }
  return log.observed.absenceRead ?? known.controls.absenceRead ?? undefined;
}

/** Whether a control's caller should be let in. A direct call in a key scenario carries a valid token, so it is. */
function isAuthorised({ spec, check }: Context, { caller, target }: Recipe): boolean {
  return (
    caller === 'authorised' ||
    (caller === 'same' && (check.allowed === true || (target === 'backend' && spec.credential !== 'right')))
  );
}

function controlForm(context: Context, { form }: Call, recipe: Recipe): Form | undefined {
  const { operation, known, log, spec } = context;
  if (form === 'read' || (form === 'own' && !recipe.absentIds)) return form;
  const harmless = hasHarmlessForm(operation) && !known.accepted && !log.accepted ? 'harmless' : undefined;
  // Beside a real write, a caller who must be refused may have a body that can be parsed, since its id names nothing.
  const mayBeParsed = form === 'own' && operation.write?.harmlessById && operation.write.wellFormed;
  if (harmless && recipe.absentIds && mayBeParsed && !isAuthorised(context, recipe)) return 'well-formed';
  if (form !== 'valid' || recipe.absentIds) return harmless;
  // A real write before `success` could use up the record that `success` needs.
  return isAuthorised(context, recipe) && spec.layer === 'gateway' ? (harmless ?? form) : form;
}

function canMake(context: Context, recipe: Recipe): boolean {
  const { host, settings, operation, spec } = context;
  if (recipe.absentIds && !operation.parameters?.some(({ absent }) => absent)) return false;
  if (
    recipe.target === 'backend' &&
    !(recipe.caller === 'nobody' ? reachesBackend : holdsBackendCredential)(host, settings)
  )
    return false;
  if (!isAuthorised(context, recipe)) return true;
  // A user who leaves out the valid call may have a reason, so only the backend's scenarios still make one.
  return !operation.refusalsOnly && (runsSuccess(context) || spec.layer === 'backend');
}

async function make(context: Context, call: Call, recipe: Recipe): Promise<Observation | undefined> {
  const { operation } = context;
  const form = controlForm(context, call, recipe);
  if (!form || !canMake(context, recipe)) return undefined;
  if (needsAbsence(operation, form)) await requireAbsence(context);
  // A valid delete or action uses its record up, so it gets another.
  const usesUpRecord =
    form === 'own' &&
    recipe.caller === 'authorised' &&
    !operation.write?.creates &&
    !/^(PUT|PATCH)$/.test(operation.method);
  const isOthers = recipe.caller === 'authorised' && call.actor !== undefined;
  const record = recipe.absentIds
    ? absentRecord(context)
    : form === call.form && !usesUpRecord && !isOthers
      ? call
      : undefined;
  const made = await buildCall(context, [form], {
    credentials: await credentialsOf(context, call, recipe),
    authorised: isAuthorised(context, recipe),
    actor: recipe.caller === 'authorised' ? undefined : call.actor,
    record: record && { values: record.values, guessed: record.guessed },
  });
  return made && makeControl(context, made, recipe.purpose);
}

export function absentRecord({ operation: { parameters = [] } }: Context): Pick<Call, 'values' | 'guessed'> {
  return {
    values: parameters.map(({ absent, value }) => absent ?? value),
    guessed: parameters.map(({ name }) => name),
  };
}

async function credentialsOf(
  context: Context,
  { credentials }: Call,
  { caller, target, withKey }: Recipe,
): Promise<Credentials> {
  if (caller === 'nobody') return { target, credential: 'none' };
  if (caller === 'authorised')
    return { ...(await validCredentials(context, target)), ...(withKey && { forwardedKey: 'right' }) };
  if (target === 'gateway') return credentials;
  const key = credentials.credential === 'right' ? forwardedKey(context) : credentials.credential;
  return { target, credential: 'right', authorization: credentials.authorization, forwardedKey: key };
}
