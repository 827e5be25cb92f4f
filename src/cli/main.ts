#!/usr/bin/env node
import { Command } from 'commander';
import { bytesFromText } from '../base/bytes.js';
import { formatText } from '../protocol/format.js';
import { auditCommand } from './audit.js';
import { experimentCommand } from './experiment.js';
import { explainCommand } from './explain.js';
import { labCommand } from './lab.js';
import { withoutPasswords } from './redis-url.js';
import { replCommand } from './repl.js';
import { serveCommand } from './serve.js';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

new Command('keyspace')
  .description("Redis's keyspace, running in this process")
  .configureOutput({ outputError: (message, write) => write(withoutPasswords(message)) })
  .addCommand(serveCommand())
  .addCommand(replCommand())
  .addCommand(explainCommand())
  .addCommand(auditCommand())
  .addCommand(labCommand())
  .addCommand(experimentCommand())
  .parseAsync()
  .catch((error: Error) => {
    console.error(`error: ${formatText(bytesFromText(error.message))}`);
    process.exitCode = 1;
  });
