import { fileURLToPath } from 'node:url';
import { startIssuer } from './issuer.ts';
import { demand, KEYS, startNginx, tokenCheck } from './nginx.ts';
import { freePorts, startServer, urlOf } from './processes.ts';
import { projectFor } from './project.ts';

/** nginx before the FastAPI shop, with fresh data. Of the faults, nginx has `no-key-check` and the shop the others. */
export async function startShop(options = {}) {
  const { shape = 'Keycloak realm roles', fault = '', hasKey = true, checksRoles = true, config } = options;
  const issuer = await startIssuer({ shape, checksRoles });
  const [gatewayPort, backendPort] = await freePorts(2);
  const [base_url, backend_url] = [gatewayPort, backendPort].map(urlOf);
  await startServer('uvicorn', ['shop:app', '--host', '127.0.0.1', '--port', `${backendPort}`], backendPort, {
    cwd: fileURLToPath(new URL('.', import.meta.url)),
    env: { FAULT: fault, ISSUER: issuer.url, BACKEND_KEY: KEYS.backend_key, PYTHONDONTWRITEBYTECODE: '1' },
  });
  await startNginx({
    [gatewayPort]: `
      proxy_set_header X-Gateway-Secret ${KEYS.backend_key};
      ${['/health', '/signup', '/openapi.json'].map((path) => `location = ${path} { proxy_pass ${backend_url}; }`).join('\n')}
      ${tokenCheck(issuer.checkUrl)}
      location / {
        ${hasKey && fault !== 'no-key-check' ? demand('X-API-Key', KEYS.subscription_key, 401) : ''}
        auth_request /token-check;
        proxy_pass ${backend_url};
      }`,
  });

  const variables = { base_url, backend_url, ...KEYS, ...issuer.variables };
  if (!hasKey) delete variables.subscription_key;
  async function data() {
    const response = await fetch(`${backend_url}/everything`, { headers: { 'X-Gateway-Secret': KEYS.backend_key } });
    if (!response.ok) throw new Error(`The shop did not give its data (${response.status}).`);
    return response.json();
  }
  return { ...projectFor('shop', { description: `${base_url}/openapi.json`, ...config }, variables), data };
}
