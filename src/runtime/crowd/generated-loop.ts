import type { Stay } from '../chart/chart.js';
import type { Bound } from '../chart/implementations.js';
import type { Configuration, Question } from '../chart/place.js';
import type { Call } from '../engine/call.js';
import { Phase } from '../engine/engine.js';
import { GRID, WAKE } from '../time/clock.js';
import type { Exit } from './member.js';
import type { Roster } from './roster.js';

/** Runs one frame of the first `count` seats. */
export type Loop = (roster: Roster, call: Call, count: number) => void;

/** Every member goes the plain way. */
export const plainLoop: Loop = (roster, call, count) => {
  for (call.index = 0; call.index < count; call.index++) roster.resume(call, Phase.stay, -1);
};

/** Makes each source differ, or V8 would share one function's type feedback between all crowds of one shape. */
let serial = 0;

/**
 * The quiet frame of each configuration as one case of a `switch`. Each stay action and guard gets a call site of
 * its own, so that the engine can inline it. Whatever is not quiet is handed to the roster.
 *
 * The source is built from numbers alone. Users' functions reach it as arguments, and their names never do.
 * It throws where a Content Security Policy forbids generated code.
 */
export function generateLoop(configurations: Configuration[], switchFirst: boolean): Loop {
  const functions: Bound[] = [];
  const exits: Exit[] = [];
  const invoke = (run: Bound): string => `f${functions.push(run) - 1}(args, undefined)`;
  // A hook that asks anything of its own member sets that member's case to 0.
  const ifTouched = (from: number): string => `if (cases[i] === 0) { roster.resume(call, ${from}, -1); continue; }`;
  const perSlot = <T extends { slot: number }>(items: T[], code: (item: T, index: number) => string): string[] =>
    items.flatMap((item, index) => [
      item.slot === items[index - 1]?.slot
        ? ''
        : `event.timeInState = now - t[at + ${item.slot}] + (nowFine - t[at + ${item.slot + 1}]);`,
      code(item, index),
    ]);
  const stays = (list: Stay[]): string[] =>
    perSlot(list, ({ run }) => `try { ${invoke(run)}; } catch (e) { call.fail(e); }`);
  const guards = (list: Question[], phase: number): string[] =>
    perSlot(list, ({ guard, next, alone }, index) => {
      const isLast = list.slice(next).every(({ hiddenFrom }) => hiddenFrom <= index);
      const exit = isLast ? exits.push({ chosen: alone, from: undefined, step: undefined }) - 1 : -1;
      const then = isLast ? `leave(call, ${phase}, ${index}, exits[${exit}])` : `resume(call, ${phase}, ${index})`;
      return `try { yes = ${invoke(guard)}; } catch (e) { yes = false; call.fail(e); } if (yes) { roster.${then}; continue; }`;
    });

  const cases = configurations.flatMap(({ onStay, interrupts, frame }, index) => {
    return [
      `case ${index + 1}:`,
      ...(switchFirst ? [] : [...stays(onStay), ifTouched(Phase.time)]),
      't[at] = now += coarse; t[at + 1] = nowFine += fine;',
      ...(interrupts.length
        ? [`event.type = 'interrupt';`, ...guards(interrupts, Phase.interrupt), `event.type = 'frame';`]
        : []),
      ...guards(frame, Phase.frame),
      ...(switchFirst ? [ifTouched(Phase.lateStay), ...stays(onStay)] : []),
      ifTouched(Phase.end),
      'continue;',
    ];
  });
  const source = `'use strict'; // ${serial++}
    const [${functions.map((_, index) => `f${index}`)}] = functions;
    return (roster, call, count) => {
      const { cases, contexts, times: t, stride } = roster, { args, event } = call, { deltaTime } = event;
      const coarse = deltaTime + ${GRID} - ${GRID}, fine = deltaTime - coarse;
      for (let i = 0, at = 0; i < count; i++, at += stride) {
        call.index = i;
        args.context = contexts[i];
        let now = t[at], nowFine = t[at + 1], yes;
        if (now + nowFine + deltaTime < t[at + ${WAKE}]) switch (cases[i]) { ${cases.join('\n')} }
        roster.resume(call, ${Phase.stay}, -1);
      }
    };`;
  return new Function('functions', 'exits', source)(functions, exits);
}
