import type { CheckInput } from '../context.ts';
import type { Answer } from '../host.ts';
import type { ScenarioSpec } from '../metadata.ts';
import type { Form } from '../prepare/forms.ts';
import type { Settings } from '../settings.ts';
import type { ControlName, Observation } from '../state.ts';

/**
 * A decision that may need controls. It yields a control's name and is handed the observation, or undefined if that
 * control cannot be made. It sends nothing itself, so a table of answers is enough to test it.
 */
export type Deciding<Decision> = Generator<ControlName, Decision, Observation | undefined>;

/** What a judge has before it asks for any control. */
export interface Evidence extends CheckInput {
  spec: ScenarioSpec;
  settings: Pick<Settings, 'writes' | 'backendCredential' | 'backendUnreachable'>;
  answer: Answer;
  form: Form;
  /** The parameters whose values need not name anything. */
  guessed: string[];
  /** The path names a record that exists, so a 403 may be about who owns it. */
  namesRecord?: boolean;
  /** A direct call can carry the backend's right credential. */
  canCallDirectly: boolean;
  /** The operation's valid call is part of this run. */
  runsSuccess: boolean;
  /** The token is not a JWT. */
  opaqueToken?: boolean;
  /** The token shares a role with the valid one that was taken to give no access. */
  sharesRole?: boolean;
  /** The token expired between its check and the answer. */
  expiredInFlight?: boolean;
  /** The control that repeats this call straight to the backend. */
  directControl: 'direct' | 'authorisedDirect';
}
