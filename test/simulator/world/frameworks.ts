import { STATUS_CODES } from 'node:http';
import { hash } from '../random.ts';
import { renameKeys, snake } from './schemas.ts';

// How each framework words its answers. Each has a header of its own, which a gateway passes on.

const trace = (call) => hash(`trace ${call.number}`);
const isRefusal = (status) => status === 401 || status === 403;

/**
 * `error` gets the problem, the call and the time. With `isTerse`, a refusal has no body. With `touchesParent`, a create
 * below a record changes that record, as Rails's `touch: true` and Laravel's `$touches` do.
 */
export const FRAMEWORKS = {
  express: { headers: { 'x-powered-by': 'Express' }, error: ({ message }) => ({ error: message }) },
  fastapi: {
    headers: { server: 'uvicorn' },
    invalidStatus: 422,
    error: ({ message, field }) => ({
      detail: field ? [{ loc: ['body', field], msg: message, type: 'value_error' }] : message,
    }),
  },
  django: {
    headers: { 'x-frame-options': 'DENY' },
    error: ({ message, field }) => (field ? { [field]: [message] } : { detail: `${message}.` }),
  },
  rails: {
    headers: { 'x-runtime': '0.004' },
    touchesParent: true,
    invalidStatus: 422,
    error: ({ status, field }) => (field ? { [field]: ['is invalid'] } : { status, error: STATUS_CODES[status] }),
  },
  spring: {
    headers: { 'x-content-type-options': 'nosniff' },
    error: ({ status }, call, timestamp) => ({ timestamp, status, error: STATUS_CODES[status], path: call.path }),
  },
  aspnet: {
    headers: { server: 'Kestrel' },
    isTerse: true,
    error: ({ status, message, field }, call) => ({
      title: STATUS_CODES[status],
      status,
      traceId: `00-${trace(call)}-00`,
      ...(field && { errors: { [field[0].toUpperCase() + field.slice(1)]: [message] } }),
    }),
  },
  laravel: {
    headers: { 'x-powered-by': 'PHP/8.3.4' },
    touchesParent: true,
    invalidStatus: 422,
    error: ({ message, field }) => ({ message, ...(field && { errors: { [field]: [message] } }) }),
  },
  nest: {
    headers: { 'x-powered-by': 'Express' },
    error: ({ status, message, field }) => ({
      statusCode: status,
      message: field ? [message] : message,
      error: STATUS_CODES[status],
    }),
  },
  directus: {
    headers: { 'x-powered-by': 'Directus' },
    error: ({ status, message, field }) => ({
      errors: [{ message, extensions: { code: STATUS_CODES[status].toUpperCase().replaceAll(' ', '_'), field } }],
    }),
  },
  postgrest: {
    headers: { server: 'postgrest/12.2.0' },
    error: ({ status, message }) => ({ code: `PGRST${status - 100}`, details: null, hint: null, message }),
  },
  wordpress: {
    headers: { 'x-robots-tag': 'noindex' },
    error: ({ status, message }) => ({
      code: isRefusal(status) ? 'rest_forbidden' : 'rest_error',
      message,
      data: { status },
    }),
  },
};

function bodyOf(world, call, outcome) {
  const { traits, framework } = world;
  const { status, message } = outcome;
  const data = traits.snakeCase ? renameKeys(outcome.data, snake) : outcome.data;
  const timestamp = () => new Date(world.now()).toISOString();
  if (traits.envelope === 'always200') return { success: !message, code: status, message, data };
  if (message && framework.isTerse && isRefusal(status)) return undefined;
  if (message && traits.envelope === 'echo') return { path: call.path, timestamp: timestamp(), error: message };
  if (message) return framework.error(outcome, call, timestamp());
  if (data === undefined || !traits.envelope) return data;
  return traits.envelope === 'echo' ? { path: call.path, timestamp: timestamp(), data } : { data };
}

/** The backend's answer for a handler's outcome. A body that is a string is sent as text. */
export function inWords(world, call, outcome) {
  const twin = world.gateway.backendSays?.[outcome.status];
  if (twin && outcome.message) return twin;
  return {
    status: world.traits.envelope === 'always200' ? 200 : outcome.status,
    headers: { ...(!world.gateway.backendSays && world.framework.headers), ...outcome.headers },
    body: outcome.text ?? bodyOf(world, call, outcome),
  };
}
