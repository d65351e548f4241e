import type { Lookup } from '../engine/settings.ts';
import { GatefiveError } from '../errors.ts';
import type { Header, ReceivedResponse, SentRequest } from '../result/result.ts';
import { asObject, tryJson } from '../text/json.ts';

/** A CI system that signs an assertion for the job that asks. */
interface Provider {
  name: string;
  /** The process variables in which the job is told where to ask, and with which token. */
  urlVariable: string;
  tokenVariable: string;
  method: string;
  headers: Header[];
  query(identity: string, get: Lookup): Record<string, string>;
  /** The answer's field that holds the assertion. */
  field: string;
  remedies: { unset: string; refused: string };
}

const GITHUB: Provider = {
  name: 'GitHub Actions',
  urlVariable: 'ACTIONS_ID_TOKEN_REQUEST_URL',
  tokenVariable: 'ACTIONS_ID_TOKEN_REQUEST_TOKEN',
  method: 'GET',
  headers: [],
  query: (_, get) => ({ audience: get('assertion_audience') ?? 'api://AzureADTokenExchange' }),
  field: 'value',
  remedies: {
    unset: 'Run this in a GitHub Actions job that has the permission "id-token: write".',
    refused: 'Check assertion_audience, and that the job has the permission "id-token: write".',
  },
};

const AZURE_DEVOPS: Provider = {
  name: 'Azure DevOps',
  urlVariable: 'SYSTEM_OIDCREQUESTURI',
  tokenVariable: 'SYSTEM_ACCESSTOKEN',
  method: 'POST',
  // Without the second header, a bad token is answered with a redirect to a sign-in page.
  headers: [
    ['Content-Type', 'application/json'],
    ['X-TFS-FedAuthRedirect', 'Suppress'],
  ],
  query: (identity, get) => ({ 'api-version': '7.1', serviceConnectionId: serviceConnectionOf(identity, get) }),
  field: 'oidcToken',
  remedies: {
    unset: 'Run this in Azure Pipelines, with "SYSTEM_ACCESSTOKEN: $(System.AccessToken)" in the step\'s env.',
    refused: "Check the service connection's id, and that a task of this job names the connection.",
  },
};

const PROVIDERS = new Map([
  ['github', GITHUB],
  ['azure-devops', AZURE_DEVOPS],
]);

export function isProvider(name = ''): boolean {
  return PROVIDERS.has(name);
}

/**
 * A fresh assertion from the CI system that `<identity>_client_assertion` names, or undefined if it names none.
 * An assertion lives only a few minutes, so each token request needs its own.
 */
export async function federatedAssertion(
  identity: string,
  get: Lookup,
  send: (request: SentRequest) => Promise<ReceivedResponse | undefined>,
): Promise<string | undefined> {
  const provider = PROVIDERS.get(get(`${identity}_client_assertion`) ?? '');
  if (!provider) return undefined;
  const failure = (reason: string, remedy: string): GatefiveError =>
    new GatefiveError('environment', `${provider.name} gave no assertion for ${identity}: ${reason}`, { remedy });

  const { urlVariable, tokenVariable, remedies } = provider;
  const address = process.env[urlVariable];
  const token = process.env[tokenVariable];
  if (!address || !token) throw failure(`${address ? tokenVariable : urlVariable} is not set`, remedies.unset);
  if (!URL.canParse(address)) throw failure(`${urlVariable} is not a URL`, remedies.unset);
  const url = new URL(address);
  for (const [name, value] of Object.entries(provider.query(identity, get))) url.searchParams.set(name, value);

  const headers: Header[] = [['Authorization', `Bearer ${token}`], ['Accept', 'application/json'], ...provider.headers];
  const answer = await send({ method: provider.method, url: url.href, headers });
  if (!answer) throw failure('it did not answer', `Check that the job can reach the address in ${urlVariable}.`);
  const assertion = asObject(tryJson(answer.body))[provider.field];
  if (answer.status === 200 && typeof assertion === 'string' && assertion !== '') return assertion;
  // The body is not shown, since it may quote the job's token.
  throw failure(`it answered ${answer.status} without one`, remedies.refused);
}

function serviceConnectionOf(identity: string, get: Lookup): string {
  const id = get(`${identity}_service_connection`) ?? get('service_connection');
  if (id) return id;
  throw new GatefiveError('environment', `${identity}_service_connection is not set`, {
    remedy: "Set it, or service_connection, to the id of the client's service connection in Azure DevOps.",
  });
}
