import { apigee } from './apigee.ts';
import { apim } from './apim.ts';
import { aws } from './aws.ts';
import { envoy } from './envoy.ts';
import { kong } from './kong.ts';
import { tyk } from './tyk.ts';

export const VENDORS = { apim, aws, kong, apigee, envoy, tyk };

export type VendorName = keyof typeof VENDORS;
