import { packageFile } from '../package.ts';
import { type Command, toggle } from './command.ts';
import { FAULTS_HELP, MOCK_FLAGS } from './mock.ts';

const FLAGS = { ...MOCK_FLAGS, extended: toggle('add the extended scenarios') };

export const demoCommand: Command<typeof FLAGS> = {
  name: 'demo',
  summary: 'start the mock, run the users example against it, and report',
  flags: FLAGS,
  epilogue: `${FAULTS_HELP}\n\nExample:\n  gatefive demo --fault backend-no-role-check`,
  async run({ fault, 'backend-credential': backendCredential, extended }) {
    const [{ startMock }, { runAndReport }] = await Promise.all([
      import('../mock/mock.ts'),
      import('./run-and-report.ts'),
    ]);
    // The user's own addresses, tokens and proxy are for their API, not for the mock.
    for (const name of Object.keys(process.env)) if (/^https?_proxy$/i.test(name)) delete process.env[name];
    const mock = await startMock({ faults: fault, backendCredential });
    try {
      const env = { name: 'demo', values: { ...mock.variables, writes: 'own' } };
      const timeout = fault?.some((name) => name.startsWith('backend-hangs')) ? 1 : undefined;
      const config = packageFile('examples/users/gatefive.config.yaml');
      await runAndReport({ config, extended, env, caFile: mock.caFile, timeout }, {});
    } finally {
      await mock.close();
    }
  },
};
