import type { Bytes } from '../../base/bytes.js';
import { ReplyError } from '../../base/errors.js';
import { passesMatch } from '../../base/glob.js';
import { Dict } from '../../structures/dict.js';
import { globFor } from '../policy/grammar.js';
import { Reference } from '../policy/reference.js';
import { type Rules, rulesFor } from '../policy/rules.js';
import type { Origin, Servers } from '../servers/servers.js';
import { orThrow } from '../targets/source.js';
import { walk } from '../walk/walk.js';
import { readIndexes } from './indexes.js';
import { withoutKeyNames } from './inspector.js';
import type { Finding, Unchecked } from './report.js';
import { Sample } from './sample.js';
import { counted } from './wording.js';

const KEYS_IN_A_REQUEST = 1000;

/** A family of indexes, and the names that seem to break its reference. */
interface Inquiry {
  readonly rules: Rules;
  readonly reference: Reference;
  /** Keys of the family `everyKeyOf` that no entry has led to. */
  readonly unlisted: Dict<true>;
  /** Names that an entry leads to, and that no key has. */
  dangling: Dict<true>;
}

/**
 * Holds indexes against the keys that they list. An application changes a key and its index while the audit reads them,
 * so whatever seems wrong is looked at a second time, and reported only if it still is.
 */
export class References {
  readonly unchecked: Unchecked[] = [];
  private readonly servers: Servers;
  private readonly all: readonly Rules[];
  private readonly match: Bytes;
  private readonly inquiries: Inquiry[];
  /** Any master will do, since a question follows its key. */
  private origin: Origin | undefined = undefined;

  constructor(servers: Servers, all: readonly Rules[], match: Bytes = '*') {
    this.servers = servers;
    this.all = all;
    this.match = match;
    this.inquiries = all
      .filter(({ family }) => family.references)
      .map((rules) => ({ rules, reference: new Reference(rules.family), unlisted: new Dict(), dangling: new Dict() }));
  }

  /** Notes a key that the audit has met. */
  add(origin: Origin, key: Bytes, { family }: Rules): void {
    this.origin = origin;
    for (const { rules, unlisted } of this.inquiries) {
      if (rules.family.references!.everyKeyOf === family.name) unlisted.set(key, true);
    }
  }

  /** Once the audit has met every key. */
  async findings(show: (key: Bytes) => string): Promise<Finding[]> {
    if (this.inquiries.length === 0 || this.origin === undefined) return [];
    try {
      await this.look(this.inquiries, false);
      const doubted = this.inquiries.filter(({ unlisted, dangling }) => unlisted.size + dangling.size > 0);
      if (doubted.length > 0) await this.look(doubted, true);
      for (const { unlisted } of doubted) for (const key of await this.missing(unlisted.keys())) unlisted.delete(key);
      return doubted.flatMap((inquiry) => findingsOf(inquiry, show));
    } catch (error) {
      if (!(error instanceof ReplyError && ['NOPERM', 'ERR'].includes(error.code))) throw error;
      this.unchecked.push({ check: 'references', reason: `refused: ${withoutKeyNames(error.message)}` });
      return [];
    }
  }

  /** Scans for the indexes anew, since one that was made during the audit's own scan may list a key that it met. */
  private async look(inquiries: Inquiry[], isSecond: boolean): Promise<void> {
    const suspects = new Map(inquiries.map((inquiry) => [inquiry, inquiry.dangling]));
    for (const inquiry of inquiries) inquiry.dangling = new Dict();
    const match = globFor(inquiries.map(({ rules }) => rules.grammar));
    for await (const { origin, keys } of walk(this.servers, { match })) {
      const indexes = keys.flatMap((key) => {
        const rules = rulesFor(this.all, key);
        const inquiry = inquiries.find((it) => it.rules === rules);
        return inquiry ? [{ key, type: inquiry.rules.family.type, inquiry }] : [];
      });
      for await (const pages of readIndexes(this.servers, origin, indexes)) {
        const asked = pages.flatMap(([{ key, inquiry }, entries]) => {
          const names = entries.map(inquiry.reference.from(key));
          for (const name of names) inquiry.unlisted.delete(name);
          if (!passesMatch(this.match, key)) return [];
          return names
            .filter((name) => !isSecond || suspects.get(inquiry)!.has(name))
            .map((name) => ({ inquiry, name }));
        });
        const missing = new Set(await this.missing(asked.map(({ name }) => name)));
        for (const { inquiry, name } of asked) if (missing.has(name)) inquiry.dangling.set(name, true);
      }
    }
  }

  /** TYPE, since the audit has the right to it already. */
  private async missing(keys: Bytes[]): Promise<Bytes[]> {
    const missing: Bytes[] = [];
    for (let start = 0; start < keys.length; start += KEYS_IN_A_REQUEST) {
      const batch = keys.slice(start, start + KEYS_IN_A_REQUEST);
      const commands = batch.map((key) => ['TYPE', key]);
      const types = await this.servers.runOnKeys(this.origin!, commands, (i) => batch[i]);
      missing.push(...batch.filter((_, i) => orThrow(types[i]) === 'none'));
    }
    return missing;
  }
}

function findingsOf({ rules: { family }, dangling, unlisted }: Inquiry, show: (key: Bytes) => string): Finding[] {
  const faults = [
    ['dangling-member', family.name, dangling, `listed here, but gone`],
    ['missing-from-index', family.references!.everyKeyOf!, unlisted, `not listed in '${family.name}'`],
  ] as const;
  return faults
    .filter(([, , names]) => names.size > 0)
    .map(([kind, name, names, message]) => {
      const sample = new Sample();
      names.forEach((_, key) => void sample.add(key));
      return {
        kind,
        severity: 'violation',
        family: name,
        keys: names.size,
        message: `${counted(names.size, 'key')} ${message}`,
        examples: sample.first.map(({ key }) => show(key)),
      };
    });
}
