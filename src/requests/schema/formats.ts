import { isIPv4, isIPv6 } from 'node:net';
import { type FormatName, fullFormats } from 'ajv-formats/dist/formats.js';

type FormatTest = RegExp | ((text: string) => boolean);

interface Format {
  /** The nth value. The first is the plainest. */
  make(index: number): string;
  /** The shortest value, where that is another. */
  short?: string;
  /** The value grown by some letters, where the format allows it. */
  grow?(letters: string): string;
  test?(text: string): boolean;
}

const suffix = (index: number): string => (index === 0 ? '' : String(index + 1));
const instant = (index: number): string => new Date(Date.UTC(2030, 0, 15 + index, 9, 30, index)).toISOString();

/** A check of ajv-formats. `except` names what it allows and many servers refuse: an example like that is not sent. */
function standard(name: FormatName, except?: RegExp): (text: string) => boolean {
  const format = fullFormats[name];
  const check = (typeof format === 'object' && 'validate' in format ? format.validate : format) as FormatTest;
  return (text) => !except?.test(text) && (check instanceof RegExp ? check.test(text) : check(text));
}

/** A space in place of the T, a leap second, or an offset without its colon. */
const LOOSE_TIME = /\s|:60|[+-]\d\d(\d\d)?$/;

const email: Format = {
  make: (index) => `user${suffix(index)}@example.com`,
  short: 'a@example.com',
  grow: (letters) => `user${letters}@example.com`,
};
const uri: Format = {
  make: (index) => `https://example.com/${suffix(index)}`,
  short: 'urn:a:b',
  grow: (letters) => `https://example.com/${letters}`,
};
const hostname: Format = {
  make: (index) => `host${suffix(index)}.example.com`,
  short: 'example.com',
  grow: (letters) => `host${letters}.example.com`,
};
const uuid: Format = {
  make: (index) => `3fa85f64-5717-4562-b3fc-${(0x2c963f66afa6 + index).toString(16)}`,
  test: standard('uuid', /^urn:/i),
};
const base64: Format = {
  make: (index) => btoa(`sample${suffix(index)}`),
  short: 'YQ==',
  grow: (letters) => 'c2FtcGxl'.padEnd(Math.ceil((8 + letters.length) / 4) * 4, 'YWFh'),
  test: standard('byte', /\s/),
};
const absolute: Format = { ...uri, test: standard('uri') };
const digits: Format = { make: (index) => String(index + 1) };

const FORMATS = new Map<string, Format>(
  Object.entries({
    date: { make: (index) => instant(index).slice(0, 10), test: standard('date') },
    time: { make: (index) => `${instant(index).slice(11, 19)}Z`, test: standard('time', LOOSE_TIME) },
    'date-time': {
      make: (index) => `${instant(index).slice(0, 19)}Z`,
      grow: (letters) => `${instant(0).slice(0, 20)}${'0'.repeat(Math.max(1, letters.length - 1))}Z`,
      test: standard('date-time', LOOSE_TIME),
    },
    'date-time-local': { make: (index) => instant(index).slice(0, 19) },
    'date-time-rfc1123': { make: (index) => new Date(instant(index)).toUTCString() },
    'http-date': { make: (index) => new Date(instant(index)).toUTCString() },
    duration: { make: (index) => `P${index + 1}D`, test: standard('duration') },
    email: { ...email, test: standard('email') },
    'idn-email': email,
    hostname: { ...hostname, test: standard('hostname', /\.$/) },
    'idn-hostname': hostname,
    ipv4: { make: (index) => `192.0.2.${(index % 254) + 1}`, test: isIPv4 },
    ipv6: { make: (index) => `2001:db8::${(index + 1).toString(16)}`, test: isIPv6 },
    uri: absolute,
    url: absolute,
    iri: uri,
    'uri-reference': { ...uri, short: 'a', test: standard('uri-reference', /"/) },
    'iri-reference': uri,
    'uri-template': uri,
    uuid,
    guid: uuid,
    uuid4: uuid,
    byte: base64,
    base64,
    base64url: { make: base64.make },
    'json-pointer': { make: (index) => `/name${suffix(index)}`, test: standard('json-pointer') },
    'relative-json-pointer': { make: (index) => `${index}/name`, test: standard('relative-json-pointer') },
    regex: { make: (index) => `^a{${index + 1}}$`, test: standard('regex') },
    password: { make: (index) => `Example-Passw0rd${suffix(index)}` },
    phone: { make: (index) => `+1202555${String(100 + (index % 100)).padStart(4, '0')}` },
    int32: digits,
    int64: digits,
    uint64: digits,
    decimal: digits,
  } satisfies Record<string, Format>),
);

/** The library's patterns run out of stack on an embedded file of many megabytes, so only its start is checked. */
const LONGEST_CHECKED = 2 ** 20;

/** An unknown format allows everything. */
export function hasFormat(name: string, text: string): boolean {
  return FORMATS.get(name)?.test?.(text.slice(0, LONGEST_CHECKED)) ?? true;
}

export function isCheckedFormat(name: string): boolean {
  return FORMATS.get(name)?.test !== undefined;
}

/** Values of a format. Addresses are those that are set aside for examples. */
export function* formatTexts(name: string, minLength: number, count: number): Generator<string> {
  const format = FORMATS.get(name);
  if (!format) return;
  const first = format.make(0);
  yield first;
  if (format.grow) yield format.grow('a'.repeat(Math.max(1, minLength - first.length)));
  if (format.short) yield format.short;
  for (let index = 1; index < count; index++) yield format.make(index);
}
