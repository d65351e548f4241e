// The part of the package that gatefive uses.
declare module 'postman-url-encoder' {
  export function toNodeUrl(url: string): Record<'protocol' | 'host' | 'path' | 'auth', string | null>;
}
