import type { Runner } from '../../runtime/runner.js';

/** `runner.FSMRun(clock.unpolled)`, which it sets to 0. Passing the seconds as an argument would allocate a box. */
export function runFrame(runner: Runner, clock: { unpolled: number }): void {
  const call = runner.openFrame('FSMRun', 0);
  call.event.deltaTime = Math.min(clock.unpolled, 600);
  clock.unpolled = 0;
  runner.finishFrame(call);
}
