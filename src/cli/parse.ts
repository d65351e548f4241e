import yargs, { type Arguments, type Argv } from 'yargs';
import { GatefiveError } from '../errors.ts';
import { packageVersion } from '../package.ts';
import { counted } from '../text/counting.ts';
import { didYouMean } from '../text/nearest.ts';
import { type Command, toggle } from './command.ts';
import { EXIT } from './exit.ts';
import { complain, say } from './output.ts';

const SUMMARY = 'Security tests for every operation of an API behind a gateway, from its OpenAPI description.';
const EPILOGUE = 'Try it:\n  gatefive demo\n  gatefive generate openapi.yaml\n  gatefive run openapi.yaml --env test';

/** A flag has one spelling, and a value stays the text that was typed, such as "007" or "-x". */
const PARSING = {
  'boolean-negation': false,
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'parse-positional-numbers': false,
};

/** What yargs puts beside a command's own flags. */
const COMMON_KEYS = ['_', '$0', '--', 'help', 'h', 'version', 'V'];

/** Runs the command that the words name. Bad usage throws a GatefiveError. */
export async function runCommandLine(commands: Command[], words: string[]): Promise<void> {
  const parser = yargs(words)
    .scriptName('gatefive')
    .usage(`Usage: $0 <command> [options]\n\n${SUMMARY}`)
    .epilogue(EPILOGUE)
    .locale('en')
    .wrap(process.stdout.columns ?? null)
    .parserConfiguration(PARSING)
    .exitProcess(false)
    .version(packageVersion())
    .alias('version', 'V')
    // yargs' own help would also answer a last operand "help", which may be a file's name.
    .help(false)
    .option('help', { ...toggle('Show help'), alias: 'h' })
    .middleware(({ help }) => void (help && parser.showHelp(say)), true)
    .fail((problem, error) => {
      if (error && error.name !== 'YError') throw error;
      // yargs writes several lines, and quotes each choice of a flag.
      throw usageError(problem.replace(/\s*\n\s*/g, ' ').replaceAll('"', ''));
    });
  for (const command of commands) register(parser, command);

  const names = commands.map(({ name }) => name);
  const isCommand = (word?: string): word is string => word !== undefined && names.includes(word);
  await parser
    .command('help', 'show the help of a command', {}, ({ _: [, name] }) => {
      if (name !== undefined && !isCommand(String(name))) throw unknownCommand(String(name), names);
      return runCommandLine(commands, [...(name === undefined ? [] : [String(name)]), '--help']);
    })
    .completion('completion', 'print a script that makes bash or zsh complete commands and flags')
    .command('$0', false, {}, async (given) => {
      refuseUnknownFlags(given, []);
      const [name, ...operands] = given._.map(String);
      // yargs has printed the script by now, and comes here all the same.
      if (name === 'completion') return;
      // yargs looks for no command after "--".
      if (isCommand(name)) return runCommandLine(commands, [name, '--', ...operands]);
      if (name !== undefined) throw unknownCommand(name, names);
      parser.showHelp(complain);
      process.exitCode = EXIT.input;
    })
    .parseAsync();
}

/** Operands are not declared to yargs, which would take them as flags too, and would not fill them after "--". */
function register(parser: Argv, command: Command): void {
  const { name, summary, operands, flags, epilogue } = command;
  const usage = operands
    ? `Usage: $0 ${name} [options] ${operands.usage}\n\n${summary}\n\n${operands.usage}: ${operands.meaning}`
    : `Usage: $0 ${name} [options]\n\n${summary}`;
  parser.command(
    name,
    summary,
    (inner) => inner.usage(usage).options(flags).epilogue(epilogue),
    async (given) => {
      const words = given._.slice(1).map(String);
      await command.before?.(given, words);
      refuseUnknownFlags(given, Object.keys(flags));
      verifyCount(command, words.length);
      return command.run(given, words);
    },
  );
}

// yargs' strict mode quotes stray words, and one may be a secret whose flag was mistyped. These quote no value.

function refuseUnknownFlags(given: Arguments, known: string[]): void {
  const unknown = Object.keys(given).find((key) => !known.includes(key) && !COMMON_KEYS.includes(key));
  if (unknown === undefined) return;
  const flag = unknown.length === 1 ? `-${unknown}` : `--${unknown}`;
  const candidates = known.map((name) => `--${name}`);
  throw usageError(`unknown option '${flag}'`, didYouMean(flag, candidates));
}

function verifyCount({ name, operands }: Command, count: number): void {
  const { least = 0, most = 0, usage } = operands ?? {};
  if (count < least) throw usageError(`missing required argument ${usage}`);
  if (count > most) throw usageError(`too many arguments: ${name} takes ${counted(most, 'argument')}, not ${count}`);
}

function unknownCommand(name: string, names: string[]): GatefiveError {
  return usageError(`unknown command '${name}'`, didYouMean(name, names));
}

function usageError(problem: string, suggestion = ''): GatefiveError {
  return new GatefiveError('usage', problem, { remedy: `${suggestion}Add --help to see the usage.` });
}
