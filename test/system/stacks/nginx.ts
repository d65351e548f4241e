import { join } from 'node:path';
import { folderWith } from '../../support/files.ts';
import { startServer } from './processes.ts';

export const KEYS = { subscription_key: 'key-of-the-subscriber', backend_key: 'key-of-the-gateway' };

/** A line that refuses a call unless a header has a value. */
export function demand(header, value, status) {
  return `if ($http_${header.toLowerCase().replaceAll('-', '_')} != "${value}") { return ${status}; }`;
}

/** The location that `auth_request /token-check` asks. It remembers a good token, which halves the calls behind it. */
export function tokenCheck(url) {
  return `location = /token-check {
    internal;
    proxy_pass ${url};
    proxy_method GET;
    proxy_set_header Content-Length "";
    proxy_pass_request_body off;
    proxy_cache tokens;
    proxy_cache_key $http_authorization$args;
    proxy_cache_valid 200 1m;
    proxy_ignore_headers Cache-Control Set-Cookie;
  }`;
}

/** `servers` gives the inside of a server block for each port. */
export async function startNginx(servers) {
  const folder = folderWith({
    'nginx.conf': `
      daemon off;
      master_process off;
      ${process.getuid() === 0 ? 'user root;' : ''}
      pid nginx.pid;
      events {}
      http {
        access_log off;
        proxy_cache_path tokens keys_zone=tokens:1m;
        ${['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi'].map((kind) => `${kind}_temp_path ${kind};`).join('\n')}
        ${Object.entries(servers)
          .map(([port, inside]) => `server { listen 127.0.0.1:${port}; ${inside} }`)
          .join('\n')}
      }`,
  });
  await startServer('nginx', ['-p', folder, '-c', join(folder, 'nginx.conf'), '-e', 'stderr'], Object.keys(servers)[0]);
}
