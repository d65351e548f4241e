import type { OpenAPI, OpenAPIV2, OpenAPIV3_1 } from 'openapi-types';
import type { Json } from '../text/json.ts';

// The objects of a description as they are written. The standard gives their keys, so a misspelt one does not compile.
// It does not give their values: a description is read without being validated, and anything may stand there.

type Raw<Key extends PropertyKey> = { [Name in Key | `x-${string}`]?: Json };

/** The keys that an object has in any version. */
type KeyOf<Versions> = Versions extends unknown ? keyof Versions : never;

export type RawDescription = Raw<KeyOf<OpenAPI.Document>>;
export type RawServer = Raw<keyof OpenAPIV3_1.ServerObject>;
export type RawServerVariable = Raw<keyof OpenAPIV3_1.ServerVariableObject>;
/** A Swagger 2.0 parameter carries the keywords of its schema itself. */
export type RawParameter = Raw<keyof OpenAPIV3_1.ParameterObject | keyof OpenAPIV2.ItemsObject>;

// The keys in quotes came with OpenAPI 3.2, which openapi-types does not have.
export type RawMedia = Raw<keyof OpenAPIV3_1.MediaTypeObject | 'itemSchema'>;
export type RawExample = Raw<keyof OpenAPIV3_1.ExampleObject | 'dataValue' | 'serializedValue'>;
