import { descriptionSource } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import type { Api } from '../description/api.ts';
import { loadDescription } from '../description/load.ts';
import { GatefiveError } from '../errors.ts';
import type { GenerateOptions, Selection } from '../options.ts';
import { makePlan, type Plan } from '../plan/plan.ts';
import { operationNames, selectOperations } from '../plan/selection.ts';
import { fittedConfig, fittedGlobs, type Note } from './defaults.ts';
import { type Estate, type Member, ownConfig } from './estate.ts';
import { withDefaults } from './merge.ts';

/** Plans an estate's APIs one at a time, and keeps track of the defaults and selectors that none of them matched. */
export class EstatePlans {
  readonly #estate: Estate;
  readonly #options: GenerateOptions;
  readonly #defaults = new Map<string, boolean>();
  readonly #selectors = new Map<string, boolean>();
  readonly #read = new Set<Member>();

  constructor(estate: Estate, options: GenerateOptions) {
    this.#estate = estate;
    this.#options = options;
  }

  /** The APIs in which the selectors leave something. One that cannot be read stays, so that it is reported. */
  async selected(): Promise<Member[]> {
    const { operations, tags, scenarios } = this.#options;
    if (![operations, tags, scenarios].some((globs) => globs?.length)) return this.#estate.selected;
    const members: Member[] = [];
    for (const member of this.#estate.selected) {
      const isLeftOut = await this.#load(member).then(
        ({ selection }) => !selection,
        () => false,
      );
      if (!isLeftOut) members.push(member);
    }
    const [idle] = this.#read.size > 0 ? unmatched(this.#selectors) : [];
    if (idle === undefined && members.length > 0) return members;
    const unread = this.#read.size < this.#estate.selected.length ? ' that can be read' : '';
    const problem = idle ? `${idle} matches nothing in any API${unread}` : 'the selectors together leave no operation';
    throw new GatefiveError('usage', problem, { remedy: 'Correct, widen or remove it.' });
  }

  /** `selection` is the part of the command's selectors that applies to this API. */
  async of(member: Member): Promise<{ plan: Plan; selection: Selection }> {
    const { api, config, selection = this.#options } = await this.#load(member);
    return { plan: makePlan(api, config, selection), selection };
  }

  /** Warnings, once every API has been read: a default that applies to none is probably misspelt. */
  idleDefaults(): string[] {
    if (this.#read.size < this.#estate.members.length) return [];
    return unmatched(this.#defaults).map(
      (place) => `${this.#estate.config.file}: ${place} matches nothing in any API.`,
    );
  }

  async #load(member: Member): Promise<{ api: Api; config: Config; selection?: Selection }> {
    const [own, defaults] = [ownConfig(member), this.#estate.config];
    const api = await loadDescription(descriptionSource(undefined, withDefaults(own, defaults)), this.#options);
    const { config, ids } = fittedConfig(api, own, defaults, noteIn(this.#defaults));
    this.#read.add(member);
    return { api, config, selection: fittedSelection(api, ids, this.#options, noteIn(this.#selectors)) };
  }
}

/** Undefined if the selectors leave nothing of this API. */
function fittedSelection(api: Api, ids: string[], given: Selection, note: Note): Selection | undefined {
  const operations = fittedGlobs(given.operations, api.operations.flatMap(operationNames), '--operation', note);
  const tags = fittedGlobs(
    given.tags,
    api.operations.flatMap((operation) => operation.tags),
    '--tag',
    note,
  );
  const scenarios = fittedGlobs(given.scenarios, ids, '--scenario', note);
  if (operations === null || tags === null || scenarios === null) return undefined;
  const selection = { extended: given.extended, operations, tags, scenarios };
  try {
    selectOperations(api.operations, selection);
    return selection;
  } catch (error) {
    if (error instanceof GatefiveError) return undefined;
    throw error;
  }
}

function noteIn(places: Map<string, boolean>): Note {
  return (place, applies) => {
    places.set(place, applies || (places.get(place) ?? false));
    return applies;
  };
}

function unmatched(places: Map<string, boolean>): string[] {
  return [...places].filter(([, applies]) => !applies).map(([place]) => place);
}
