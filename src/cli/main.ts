#!/usr/bin/env node
import { run } from './run.js';

// Whatever writes a result is told of its own failure.
process.stdout.on('error', () => {});

// A module that is checked may end the process from a timer, or wait for something that never comes.
function endedEarly(): void {
  console.error(
    'framechart: the command was ended before it was done. A module that it runs must finish, and not exit.',
  );
  process.exitCode = 2;
}

process.on('exit', endedEarly);
const status = await run(process.argv.slice(2));
process.off('exit', endedEarly).on('exit', () => {
  process.exitCode = status;
});

// A module that was checked may have left a timer running, but exiting with output still queued would cut it short.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();
