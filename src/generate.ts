import type { GenerateOptions } from './options.ts';
import { loadPlan } from './plan/load.ts';
import type { PostmanCollection, PostmanEnvironment } from './postman/format.ts';
import { markedCollection } from './postman/marked-collection.ts';
import { blankEnvironment } from './postman/variables.ts';

export interface Generated {
  /** The stem of the files' names. */
  slug: string;
  collection: PostmanCollection;
  /** Every variable, blank. */
  environment: PostmanEnvironment;
  warnings: string[];
}

/** Makes the Postman collection for a description. It writes no file. */
export async function generate(options: GenerateOptions = {}): Promise<Generated> {
  const plan = await loadPlan(options);
  return {
    slug: plan.slug,
    collection: JSON.parse([...markedCollection(plan)].join('')) as PostmanCollection,
    environment: blankEnvironment(plan),
    warnings: plan.warnings,
  };
}
