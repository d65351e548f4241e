import { rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { GatefiveError } from '../errors.ts';
import { AUDIENCE, BACKEND_KEY, CLIENTS, SUBSCRIPTION_KEY, secretOf } from './accounts.ts';
import { type BackendCredential, createBackend, GATEWAY_ADDRESS } from './backend.ts';
import { withCors } from './cors.ts';
import { readFaults } from './faults.ts';
import { createGateway, type Upstream } from './gateway.ts';
import { listen, listener } from './http.ts';
import { createIssuer, type Issuer } from './issuer.ts';
import { ROUTES } from './routes.ts';
import { seedUsers, type User } from './users.ts';

export interface MockOptions {
  /** The gateway's port. The backend and the issuer take the next two. 0, the default, takes free ones. */
  port?: number;
  faults?: string[];
  backendCredential?: BackendCredential;
}

interface Mock {
  /** An environment that matches it. */
  variables: Record<string, string>;
  /** The authority of the backend's certificate, when it has one. */
  caFile?: string;
  users: Map<string, User>;
  issuer: Issuer;
  close(): Promise<void>;
}

/** Starts the issuer, the gateway and the users backend on 127.0.0.1. */
export async function startMock({
  port = 0,
  faults = [],
  backendCredential: credential = 'key',
}: MockOptions = {}): Promise<Mock> {
  if (!Number.isInteger(port) || port < 0 || port > 65_533) {
    throw new GatefiveError('usage', 'the port is out of range', { remedy: 'Give a number from 0 to 65533.' });
  }
  const hasFault = readFaults(
    faults,
    ROUTES.map(({ operation }) => operation),
  );
  const issuer = await createIssuer();
  const users = seedUsers();
  const tls = credential === 'certificate' ? await (await import('./certificates.ts')).makeCertificates() : undefined;
  const upstream: Upstream = {
    url: '',
    options: {
      key: { headers: { 'functions-key': BACKEND_KEY } },
      certificate: { ...tls?.client, ca: tls?.ca },
      ip: { localAddress: GATEWAY_ADDRESS },
    }[credential],
  };
  const backend = listener(createBackend({ issuer, users, credential, hasFault }));
  const rejectUnauthorized = !ROUTES.some(({ operation }) => hasFault('backend-no-credential-check', operation));
  const servers: Server[] = [
    createServer(listener(withCors(createGateway(issuer, upstream, hasFault), hasFault))),
    tls
      ? createTlsServer({ ...tls.server, ca: tls.ca, requestCert: true, rejectUnauthorized }, backend)
      : createServer(backend),
    createServer(listener(issuer.handle)),
  ];
  const close = async (): Promise<void> => {
    await Promise.all(servers.map((server) => new Promise((closed) => server.close(closed).closeAllConnections())));
    if (tls) rmSync(tls.folder, { recursive: true, force: true });
  };

  const ports: number[] = [];
  try {
    for (const [index, server] of servers.entries()) ports.push(await listen(server, port && port + index));
  } catch (error) {
    await close();
    throw error;
  }
  upstream.url = `${tls ? 'https' : 'http'}://127.0.0.1:${ports[1]}`;
  issuer.url = `http://127.0.0.1:${ports[2]}`;
  const clients = Object.keys(CLIENTS).flatMap((id) => [
    [`${id}_client_id`, id],
    [`${id}_client_secret`, secretOf(id)],
  ]);
  const variables = {
    base_url: `http://127.0.0.1:${ports[0]}`,
    backend_url: upstream.url,
    subscription_key: SUBSCRIPTION_KEY,
    backend_credential: credential,
    ...(credential === 'key' && { backend_key: BACKEND_KEY }),
    ...(tls && { backend_certificate: join(tls.folder, 'client.pem') }),
    token_url: `${issuer.url}/token`,
    token_scope: `${AUDIENCE}/.default`,
    requester_id: 'gatefive',
    ...Object.fromEntries(clients),
  };
  return { variables, caFile: tls && join(tls.folder, 'ca.pem'), users, issuer, close };
}
