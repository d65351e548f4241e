import type { OpenAPI } from 'openapi-types';

// The options that the library's functions share.

export interface SourceOptions {
  /** An OpenAPI file, a URL or the document itself. Default: the config's `description`. */
  description?: string | OpenAPI.Document;
  /** A config file. Default: `gatefive.config.yaml`, if it exists. */
  config?: string;
  /** More folders and origins that the description's `$ref` may reach. */
  allowRefs?: string[];
}

/** How to reach the network, for a run and for downloading its description. */
export interface NetworkOptions {
  /** An HTTP proxy for every request. Default: HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
  proxy?: string;
  /** A PEM file with more certificate authorities to trust. */
  caFile?: string;
  /** Accept any server certificate. */
  insecure?: boolean;
}

/** Each list holds globs. One that starts with `!` excludes. */
export interface Selection {
  /** Add the extended scenarios. Default: the config's `extended`. */
  extended?: boolean;
  /** On the method and public path, or the operationId. */
  operations?: string[];
  tags?: string[];
  /** An extended scenario that is named here runs without `extended`. */
  scenarios?: string[];
}

export interface GenerateOptions extends SourceOptions, Selection {}

export interface LintOptions extends SourceOptions {
  /** A file of accepted findings, which are left out. Default: the config's `lint.baseline`. */
  baseline?: string;
}
