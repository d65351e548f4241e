import type { Api } from '../description/api.ts';
import { EXCLUSIVE_FLAG } from '../engine/safety.ts';
import { asArray, asText, type Json } from '../text/json.ts';
import { keyword, likelyShape, type Shape } from './schema/shape.ts';

// What a field is for, going by its name's words. Any field could be the key by which a backend finds a record.

/** Fields that name a record. Even the config's value for one is made unique. */
export const NAMING =
  /^(id|uu?id|guid|key|sku|slug|handle|alias|login( name)?|name|(user|nick|mail nick|user principal|unique) ?name|external id|(primary |work |contact )?(e ?)?mail( address)?)$/;
/** Free text, which takes the tag without a backend objecting. */
export const LABEL =
  /^((display|first|last|given|family|full|sur) ?name|title|label|subject|summary|description|text|note|comment|body|message|content)$/;
/** Flags that reach beyond the one record. */
export const WIDENING = /\b(all|force|cascade|recursive|purge|overwrite|replace|upsert|notify|send)\b/;
/** A record in another state may not be removable. */
export const STATE = /\b(status|state|stage|locked|archived|deleted|active|enabled|published)\b/;

/** Says that what one record gets, another loses. */
export const ONLY_ONE = /\bonly one\b|\bone at a time|\b(deactivate|unset|replace)s (the|any|all)\b/i;

/** What to send in place of a value that only one record may have. Undefined for any other value. */
export function inPlaceOfExclusive(api: Api, name: string, declared: Shape, value: Json): Json | undefined {
  const shape = likelyShape(api, declared);
  if (isExclusive(name, value) || (value === true && ONLY_ONE.test(asText(keyword(shape, 'description')) ?? '')))
    return { boolean: false, number: 0 }[typeof value as string] ?? 'false';
  const isRank = (one: Json | undefined): boolean => /^(default|primary|main)$/i.test(String(one));
  return isRank(value) ? asArray(keyword(shape, 'enum')).find((one) => one !== null && !isRank(one)) : undefined;
}

/** Whether only one record may have this flag set, as with `isDefault`. */
export function isExclusive(name: string, value: Json = true): boolean {
  return EXCLUSIVE_FLAG.test(`${name}:${value}`);
}

/** Fields that many records share, and whose values a backend often checks against a list of its own. */
const DESCRIBING =
  /\b(type|kind|status|state|role|category|country|currency|language|lang|locale|time ?zone|unit|colou?r|format|visibility|method|mode|level|priority|gender|password( confirm\w*)?|city|region|province|zip|post(al)? ?code|version|branch|license|template|scope|permission|plan|tier|price|amount|total|cost|year|time|at|encoding)s?( code)?$/;
/** Numbers that measure, and dates that bound or describe. A backend often limits them, and finds no record by them. */
const MEASURING =
  /\b(quantity|qty|count|age|size|length|width|height|weight|depth|stock|rating|score|stars|rank|position|order|duration|capacity|limit|max|min|percent(age)?|rate|discount|balance|salary|value|seats|guests|(second|minute|hour|day|week|month|year)s|born|birth\w*|dob|start\w*|end\w*|from|to|until|due|deadline|expir\w+|created|updated|check ?(in|out))\b/;

/** Whether a value evidently describes a record, and does not name one. */
export function describes(api: Api, words: string, shape: Shape, value: Json): boolean {
  // The `op` and `path` of a JSON Patch say what to do, and where.
  if (DESCRIBING.test(words) || words === 'op' || (words === 'path' && /^\/\w+$/.test(String(value)))) return true;
  if (typeof value !== 'string')
    return !Number.isInteger(Number(value)) || (MEASURING.test(words) && !/\b(id|number|no|code)$/.test(words));
  if (/^\d{4}-\d\d-\d\d/.test(value)) return MEASURING.test(words);
  const format = asText(keyword(likelyShape(api, shape), 'format')) ?? '';
  return (
    /date|time|duration|byte|password|decimal/.test(format) ||
    /^\d\d?:\d\d|^-?\d+\.\d+$/.test(value) ||
    /base64$/.test(words)
  );
}
