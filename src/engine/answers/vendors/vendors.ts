import type { VendorName } from '../../metadata.ts';
import { apigee } from './apigee.ts';
import { apim } from './apim.ts';
import { aws } from './aws.ts';
import { envoy } from './envoy.ts';
import { kong } from './kong.ts';
import { tyk } from './tyk.ts';
import type { Vendor } from './vendor.ts';

export const VENDORS: Record<VendorName, Vendor> = { apim, aws, kong, apigee, envoy, tyk };
