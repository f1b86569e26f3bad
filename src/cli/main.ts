#!/usr/bin/env node
import { run } from './run.js';

// A reader such as `head` may close the pipe once it has enough. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`framechart: cannot write the result: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? process.exitCode : 2);
});

process.exitCode = await run(process.argv.slice(2));

// A module that was checked may have left a timer running, but exiting with output still queued would cut it short.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();
