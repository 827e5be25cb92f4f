import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Protocol } from './play.js';

export interface Recording {
  /** A digest of the steps and options, which shows when the recording is stale. */
  readonly scenario: string;
  readonly replies: readonly string[];
  /** The lines that differ in RESP3, by step index. */
  readonly resp3?: Readonly<Record<number, string>>;
}

const LONGEST_LINE = 1200;

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

/** Keeps recordings small. A long line is still compared in full, through its digest. */
export function abridge(line: string): string {
  return line.length <= LONGEST_LINE ? line : `${line.slice(0, 300)}... (${line.length} long, ${digest(line)})`;
}

export function toRecording(scenario: string, [replies, inResp3 = []]: string[][]): Recording {
  const differing = [...inResp3.entries()].filter(([index, line]) => line !== replies[index]);
  return { scenario, replies, resp3: differing.length > 0 ? Object.fromEntries(differing) : undefined };
}

export function transcriptOf({ replies, resp3 }: Recording, protocol: Protocol): string[] {
  return replies.map((line, index) => (protocol === 3 && resp3?.[index]) || line);
}

function pathFor(testFile: string): string {
  return join(dirname(testFile), '__recordings__', basename(testFile).replace(/\.test\.ts$/, '.json'));
}

export function readRecordings(testFile: string): Map<string, Recording> {
  const path = pathFor(testFile);
  return new Map(existsSync(path) ? Object.entries(JSON.parse(readFileSync(path, 'utf8'))) : []);
}

/** Stores one recording, and drops those whose scenario is no longer among `names`. */
export function writeRecording(testFile: string, names: readonly string[], name: string, recording: Recording): void {
  const recordings = readRecordings(testFile).set(name, recording);
  const kept = Object.fromEntries(names.map((each) => [each, recordings.get(each)]));
  mkdirSync(dirname(pathFor(testFile)), { recursive: true });
  writeFileSync(pathFor(testFile), `${JSON.stringify(kept, null, 1)}\n`);
}
