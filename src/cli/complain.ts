import type { Command } from 'commander';
import { printable } from '../maintenance/printable.js';

function withoutLogin(word: string): string {
  return word.replace(/(:\/\/|:).*@/s, '$1***@').replace(/(\?.*?password=).*/is, '$1***');
}

/** Hides whatever may be a password in the `words` that a message quotes. The rest of the message is left alone. */
export function withoutPasswords(message: string, words: readonly string[]): string {
  let discreet = message;
  // Longest first, since one word may hold another.
  for (const word of words.toSorted((a, b) => b.length - a.length)) {
    const [, option = '', value = word] = /^(--[^=]+=|-[ap])(.+)$/s.exec(word) ?? [];
    // An option is quoted with its value only if it is unknown, and then nothing says that the value is no secret.
    if (option) discreet = discreet.replaceAll(`'${word}'`, () => `'${option}***'`);
    discreet = discreet.replaceAll(value, withoutLogin);
  }
  return discreet;
}

/** Prints why a command failed, on one line. */
export function complain(error: Error): void {
  console.error(printable(`error: ${withoutPasswords(error.message, process.argv.slice(2))}`));
}

/** Makes the usage errors of `command`, and of those under it, as safe to show as `complain`'s. */
export function withDiscreetErrors(command: Command): Command {
  for (const subcommand of command.commands) withDiscreetErrors(subcommand);
  return command.configureOutput({
    outputError(message) {
      const lines = withoutPasswords(message, process.argv.slice(2)).trimEnd().split('\n');
      for (const line of lines) console.error(printable(line));
    },
  });
}
