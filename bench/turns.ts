import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Measurement } from './measure.js';
import type { Case } from './report.js';

const TURNS = 20;

interface Contestant {
  takeTurn(): Promise<unknown>;
  finish(): Promise<Measurement>;
}

/** Starts an engine's process, and waits for it to warm up. */
async function enter(worker: string, engine: string, { chart, count, percent, pattern }: Case): Promise<Contestant> {
  const flags = ['--expose-gc', '--max-old-space-size=4096'];
  const { stdin, stdout } = spawn(process.execPath, [...flags, worker, engine, `${count}`, `${percent}`, pattern], {
    env: { ...process.env, BENCH_CHART: chart },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(stdout)[Symbol.asyncIterator]();
  const answer = async (): Promise<string> => {
    const { done, value } = await lines.next();
    if (done) throw new Error(`The process of ${engine} ended early. Its error is above.`);
    return value;
  };
  await answer();
  return {
    takeTurn() {
      stdin.write('.');
      return answer();
    },
    async finish() {
      stdin.end();
      return JSON.parse(await answer());
    },
  };
}

/**
 * Measures engines on a case, each in a process of its own that runs the bundle of measure.ts. They take short turns,
 * one at a time, so that whatever else slows the machine down slows them all alike.
 */
export async function measureInTurns(
  worker: string,
  engines: string[],
  each: Case,
): Promise<Record<string, Measurement>> {
  const contestants = new Map<string, Contestant>();
  for (const engine of engines) contestants.set(engine, await enter(worker, engine, each));
  for (let turn = 0; turn < TURNS; turn++) for (const contestant of contestants.values()) await contestant.takeTurn();
  const measurements: Record<string, Measurement> = {};
  for (const [engine, contestant] of contestants) measurements[engine] = await contestant.finish();
  return measurements;
}
