import type { Api, Media } from '../../description/api.ts';
import { isObject, type Json } from '../../text/json.ts';
import { encodeLiteral } from '../path.ts';
import { shapeOf } from '../schema/shape.ts';
import { restoreVariables } from '../variables.ts';
import { syntaxOf } from './media.ts';
import { BOUNDARY, multipartText } from './multipart.ts';
import { formOf } from './styles.ts';
import { type Altered, jsonText, scalarText, withoutBraces } from './text.ts';
import { xmlText } from './xml.ts';

export function contentType({ mediaType }: Media): string {
  if (syntaxOf(mediaType) !== 'multipart') return mediaType;
  return `${mediaType.replace(/\s*;\s*boundary=[^;]*/i, '')}; boundary=${BOUNDARY}`;
}

export function encodeBody(api: Api, media: Media, value: Json, altered: Altered = () => {}): string {
  return restoreVariables(withoutBraces(bodyText(api, media, value), altered));
}

function bodyText(api: Api, media: Media, value: Json): string {
  switch (syntaxOf(media.mediaType)) {
    case 'json':
      return jsonText(value, '  ');
    case 'form':
      if (!isObject(value)) return encodeLiteral(scalarText(value));
      return formOf(value, media.encoding)
        .map((field) => `${field.name}=${field.value}`)
        .join('&');
    case 'multipart':
      return multipartText(api, media, shapeOf(api, media.schema), value);
    case 'xml':
      if (isDocument(value)) return value.replace(/\{(?=\{)/g, '&#123;');
      return xmlText(api, shapeOf(api, media.schema), value);
    case 'lines': {
      if (typeof value === 'string') return value;
      const separator = /json-seq/i.test(media.mediaType) ? '\x1e' : '';
      return (Array.isArray(value) ? value : [value]).map((line) => `${separator}${jsonText(line)}\n`).join('');
    }
    case 'text':
      return scalarText(value);
  }
}

/** XML that is written out already. */
export function isDocument(value: Json): value is string {
  return typeof value === 'string' && /^\s*</.test(value);
}
