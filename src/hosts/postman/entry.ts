import type { Sandbox } from './sandbox.ts';
import { judge, prepare } from './script.ts';

declare const pm: Sandbox['pm'];
// biome-ignore lint/style/useConst: it is only declared to TypeScript, and assigned below
declare let gatefive: object;

// A variable that no script declares stays in the sandbox, where the request's own test finds it.
gatefive = { judge };
prepare({ pm, console, setTimeout, clearTimeout } as Sandbox);
