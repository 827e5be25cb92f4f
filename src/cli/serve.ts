import { Command, Option } from 'commander';
import { listen } from '../node/listen.js';
import { engineFor, wholeNumber, withEngineOptions } from './options.js';

interface ServeOptions {
  port: number;
  bind: string;
  unixsocket?: string;
}

export function serveCommand(): Command {
  const command = new Command('serve')
    .description('serve an engine to any Redis client')
    .option('-p, --port <n>', 'TCP port; 0 takes a free one', wholeNumber(0, 65_535), 6379)
    .option('--bind <address>', 'address to listen on', '127.0.0.1')
    .addOption(new Option('--unixsocket <path>', 'listen on a Unix socket instead').conflicts(['port', 'bind']));
  return withEngineOptions(command).action(serve);
}

async function serve({ port, bind, unixsocket }: ServeOptions, command: Command): Promise<void> {
  const engine = engineFor(command);
  const listener = await listen(engine, unixsocket === undefined ? { port, host: bind } : { path: unixsocket });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => engine.close());
  console.log(`Ready to accept connections at ${listener.url} (seed ${engine.seed})`);
}
