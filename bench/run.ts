// Runs the named benchmarks, or all of them, each in a process of its own so that none shapes the code of the next.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('.', import.meta.url));
const available = readdirSync(folder)
  .filter((file) => file.endsWith('.ts') && file !== 'run.ts')
  .map((file) => file.slice(0, -'.ts'.length));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = wanted.filter((name) => !available.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is called ${unknown.join(', ')}. There are: ${available.join(', ')}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus()[0].model}, ${availableParallelism()} cores`);
for (const name of wanted) {
  console.log(`\n# ${name}`);
  const flags = ['--expose-gc', '--max-old-space-size=8192', '--import', 'tsx'];
  const { status } = spawnSync(process.execPath, [...flags, `${folder}${name}.ts`], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
