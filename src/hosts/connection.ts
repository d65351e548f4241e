/** What one request may take. */
export interface Limits {
  milliseconds: number;
  /** Counted after decompression. */
  bytes: number;
}

/** A client certificate and its key, in PEM form. */
export interface ClientCertificate {
  cert: string;
  key: string;
  passphrase?: string;
}

/** The certificates that can be shown to the backend. */
export interface BackendCertificates {
  /** The backend's origin. No other server is shown one. */
  origin: string;
  right?: ClientCertificate;
  /** Self-signed, so that a backend which takes any certificate is caught. */
  wrong: ClientCertificate;
}
