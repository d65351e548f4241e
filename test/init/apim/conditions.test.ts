import { expect, test } from 'vitest';
import { holds } from '../../../src/init/apim/conditions.ts';
import { answer, choose, inbound, jwt, KEY, readLone, when } from './policies.ts';

test.each([
  ['@(context.Request.Method == "GET")', true],
  ['@(context.Request.Method != &quot;GET&quot;)', false],
  ['@("PUT" == context.Operation.Method || context.Request.Method.Equals("GET"))', true],
  ['@(!(context.Request.Method == "PUT") && !context.Request.Method.Equals("POST", StringComparison.Ordinal))', true],
  ['@(context.Request.Method == "PUT" && a("||"))', false],
  ['@(context.Request.Method == "GET" && a)', undefined],
  ['@(context.Request.Method == "PUT" && a ? b : c)', undefined],
  ['@((a) == (context.Request.Method == "GET"))', undefined],
  ['@{ return context.Request.Method == "GET"; }', undefined],
  ['@(context.Request.Method.Equals("get", StringComparison.OrdinalIgnoreCase))', true],
  ['@(context.Request.Method.ToLower() == "get")', true],
  ['@(context.Request.Method == "get")', false],
  ['false', false],
  ['{{switch}}', undefined],
])('for a GET, %s is %s', (condition, truth) => {
  expect(holds(condition, 'GET')).toBe(truth);
});

test.each([
  ['a check in both branches', choose('@(a)', jwt(), jwt()), true],
  ['a refusal in the other branch', choose('@(a)', jwt(), answer(401)), true],
  ['a check in both branches of a template', `{% if a %}${jwt()}{% else %}${jwt()}{% endif %}`, true],
  ['a check for all but OPTIONS', choose('@(context.Request.Method != "OPTIONS")', jwt(), ''), true],
  ['an answer in the other branch', choose('@(a)', jwt(), answer(200)), false],
  ['a branch that only may check', choose('@(a)', jwt(), when(jwt())), false],
  [
    'a changed method',
    `<set-method>PUT</set-method>${choose('@(context.Request.Method != "OPTIONS")', jwt(), '')}`,
    false,
  ],
])('with %s, the warning says whether a call can escape', (_, statement, isChecked) => {
  expect(readLone(inbound(statement, KEY)).warnings).toEqual(isChecked ? [] : ['uncertain-token-check']);
});
