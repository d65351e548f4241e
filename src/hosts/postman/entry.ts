import { begin, judge, prepare } from './script.ts';

// biome-ignore lint/style/useConst: it is only declared to TypeScript, and assigned below
declare let gatefive: object;

// A variable that no script declares stays in the sandbox, where later scripts find it.
gatefive = { begin, prepare, judge };
