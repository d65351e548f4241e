import { descriptionSource, loadConfig } from '../config/load.ts';
import { loadDescription } from '../description/load.ts';
import type { GenerateOptions } from '../options.ts';
import { makePlan, type Plan } from './plan.ts';

export async function loadPlan(options: GenerateOptions): Promise<Plan> {
  const config = await loadConfig(options.config);
  const api = await loadDescription(options.description ?? descriptionSource(undefined, config), options);
  return makePlan(api, config, options);
}
