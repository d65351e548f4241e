import { fetch, type Response } from 'undici';
import { GatefiveError } from '../errors.ts';
import { decode } from '../files/encodings.ts';
import { MAX_BYTES, tooLarge } from '../files/read.ts';
import { dispatcherFor } from '../network/dispatcher.ts';
import type { NetworkOptions } from '../options.ts';
import { percentDecoded } from '../text/percent.ts';
import { type Bounds, shownAddress } from './bounds.ts';

const MAX_REDIRECTS = 5;
const SECONDS = 120;
const SAVE_IT = 'save the description to a file and give its path';

export interface Downloader {
  /** Gives the text, and the address that served it. */
  download(address: URL): Promise<{ text: string; address: URL }>;
  close(): Promise<void>;
}

/** Downloads the files of one description, which share the limits of size and time. */
export function downloader(main: URL, { origins }: Bounds, { proxy, caFile, insecure }: NetworkOptions): Downloader {
  const dispatcher = dispatcherFor({ proxy, caFile, insecure });
  const signal = AbortSignal.timeout(SECONDS * 1000);
  const login = `${percentDecoded(main.username)}:${percentDecoded(main.password)}`;
  let bytes = 0;

  function get(address: URL): Promise<Response> {
    const headers: Record<string, string> = { accept: 'application/json, application/yaml, */*;q=0.8' };
    if (login !== ':' && [main.origin, `https://${main.host}`].includes(address.origin)) {
      headers.authorization = `Basic ${Buffer.from(login).toString('base64')}`;
    }
    return fetch(shownAddress(address) + address.search, { dispatcher, headers, signal, redirect: 'manual' });
  }

  async function textOf(response: Response, file: string): Promise<string> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) throw tooLarge(file, 'description');
      chunks.push(chunk);
    }
    return decode(Buffer.concat(chunks), file, 'description');
  }

  const download: Downloader['download'] = async (start) => {
    const file = shownAddress(start);
    const refusal = (problem: string, remedy: string) => new GatefiveError('description', problem, { file, remedy });
    try {
      let address = start;
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const response = await get(address);
        if (response.ok) return { text: await textOf(response, file), address };
        await response.body?.cancel();
        const { status } = response;
        const location = response.headers.get('location');
        if (status >= 400 || location === null) {
          const remedy = status === 401 || status === 403 ? 'It needs a login:' : 'Check the address, or';
          throw refusal(`the server answered ${status}`, `${remedy} ${SAVE_IT}.`);
        }
        address = new URL(location, address);
        if (!origins.has(address.origin)) {
          throw refusal(
            `it redirects to another origin, ${address.origin}`,
            `If that is a login page, ${SAVE_IT}. If you trust it, add --allow-refs ${address.origin}.`,
          );
        }
      }
      throw refusal(`it redirects more than ${MAX_REDIRECTS} times`, `Check the address, or ${SAVE_IT}.`);
    } catch (error) {
      if (error instanceof GatefiveError) throw error;
      // Only the code is kept, since a message may quote the address with its query.
      const { code = 'no connection' } = ((error as Error).cause ?? {}) as { code?: string };
      const reason = signal.aborted ? `not done after ${SECONDS} s` : code;
      const remedy = /CERT|SIGNATURE/.test(code)
        ? 'Name its CA in NODE_EXTRA_CA_CERTS (for run, --ca-file will do)'
        : 'Check the address and any proxy (HTTP_PROXY, HTTPS_PROXY, NO_PROXY)';
      throw refusal(`cannot be downloaded (${reason})`, `${remedy}, or ${SAVE_IT}.`);
    }
  };
  return { download, close: () => dispatcher.destroy() };
}
