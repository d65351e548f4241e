import { FAULTS } from '../mock/faults.ts';
import { type Command, number, oneOf, repeatable } from './command.ts';
import { say } from './output.ts';

export const MOCK_FLAGS = {
  fault: repeatable('break the mock: name for all operations, or name:operationId for one'),
  'backend-credential': { ...oneOf(['key', 'certificate', 'ip'], "the backend's credential"), default: 'key' as const },
};

const LONGEST_FAULT = Math.max(...Object.keys(FAULTS).map((name) => name.length));

export const FAULTS_HELP = [
  'Faults:',
  ...Object.entries(FAULTS).map(([name, effect]) => `  ${name.padEnd(LONGEST_FAULT)}  ${effect}`),
].join('\n');

const FLAGS = { ...MOCK_FLAGS, port: { ...number('the first of three ports; 0 takes free ones'), default: 7501 } };

export const mockCommand: Command<typeof FLAGS> = {
  name: 'mock',
  summary: 'serve the users API on 127.0.0.1: an issuer, a gateway and a backend',
  flags: FLAGS,
  epilogue: `${FAULTS_HELP}\n\nExample:\n  gatefive mock --fault backend-no-role-check:deleteUser`,
  async run({ fault, 'backend-credential': backendCredential, port }) {
    const { startMock } = await import('../mock/mock.ts');
    const mock = await startMock({ faults: fault, backendCredential, port });
    const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
    const { base_url, backend_url, token_url, backend_certificate } = mock.variables;
    say(`gateway  ${base_url}\nbackend  ${backend_url}\nissuer   ${token_url}`);
    if (mock.caFile) say(`Run with --ca-file ${mock.caFile} --var backend_certificate=${backend_certificate}`);
    if (backendCredential !== 'key')
      say(`Run with --var backend_credential=${backendCredential} --var backend_url=${backend_url}`);
    say('Press Ctrl-C to stop.');
    await stopped;
    await mock.close();
  },
};
