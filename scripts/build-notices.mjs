// The licences of other packages whose code is bundled into ours.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The name, version and licence text of each package in rolldown's `outputs`. */
export function notices(outputs) {
  const modules = outputs.flatMap(({ output }) => output).flatMap((chunk) => chunk.moduleIds ?? []);
  const folders = modules.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []);
  return [...new Set(folders)].sort().map(notice).join('\n\n');
}

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `== ${name} ${version} ==\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : license}\n`;
}
