import { markdownTable } from 'markdown-table';
import { bytesFromText } from '../../../base/bytes.js';
import { formatText } from '../../../protocol/format.js';
import type { ExperimentResult, ExperimentTable } from '../result.js';

const inFull = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: 20 });

function layOut({ title, columns, rows }: ExperimentTable): string {
  const names = Object.keys(columns);
  const cells = rows.map((row) =>
    names.map((name) => (typeof row[name] === 'number' ? inFull(row[name]) : (row[name] ?? '-'))),
  );
  const align = names.map((name) => (typeof rows[0]?.[name] === 'string' ? 'l' : 'r'));
  return `${title}\n\n${markdownTable([Object.values(columns), ...cells], { align })}`;
}

/** For a terminal. Neither the user's key template nor a server's words can bring a control character into it. */
export function toText({ experiment, seed, parameters, redisVersion, tables, notes }: ExperimentResult): string {
  const settings = Object.entries({ seed, ...parameters }).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  const heading = `${experiment}${redisVersion === null ? '' : `, beside Redis ${redisVersion}`}: ${settings.join(', ')}`;
  const parts = [heading, ...tables.filter((table) => !table.isSeries).map(layOut), ...notes];
  return formatText(bytesFromText(`${parts.join('\n\n')}\n`));
}
