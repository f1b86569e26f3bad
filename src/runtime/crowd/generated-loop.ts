import type { MachineContext } from 'xstate';
import type { Stay } from '../chart/chart.js';
import type { Configuration } from '../chart/configuration.js';
import type { Call } from '../engine/call.js';
import type { FrameStart } from '../engine/engine.js';
import type { AnimatorLink } from '../link/animator-link.js';

/** Where the engine takes a member's frame over: as in `FrameStart`, after a polled guard has passed, or at the end. */
export type Handover = FrameStart | 'interrupt' | 'frame' | 'end';

/** What the generated loop reads and writes of a crowd. The arrays have an item for each member. */
export interface LoopState {
  /** The index of the member whose turn it is. */
  cursor: number;
  /** The index of the last member whose clock has moved on in this frame. */
  timed: number;
  /** How many members the running frame has. Later ones were added during it. */
  readonly count: number;
  /** The last member that got an event, a request or a timer during its own turn. The engine must finish its frame. */
  readonly dirty: number;
  /** The member's case in the loop, or 0 for the engine's own frame. */
  readonly cases: number[];
  readonly contexts: (MachineContext | undefined)[];
  readonly links: (AnimatorLink | undefined)[];
  /** Runs the rest of one member's frame on its engine. */
  resume(call: Call, from: Handover, passed: number): void;
}

/** Runs one frame of a crowd. */
export type Loop = (state: LoopState, call: Call) => void;

/** V8 does not optimise a function past a certain size, so only this many calls are written into the loop. */
const MAX_CALL_SITES = 250;

/** Makes each source differ, or V8 would share one function's type feedback between all charts of one shape. */
let serial = 0;

/**
 * Writes each configuration's quiet frame, in which only stay actions and failing guards run, as one case of a `switch`.
 * Each of them gets a call site of its own, so that the JavaScript engine can inline it. As soon as there is more to do,
 * such as a transition or an animator that cannot skip the frame, the member's engine takes over.
 *
 * The source is built from numbers alone. Users' functions reach it as arguments, and their names never do.
 * It throws where a Content Security Policy forbids generated code.
 */
function generateLoop(configurations: Configuration[], switchFirst: boolean): Loop {
  const values: unknown[] = [];
  const nameOf = (value: unknown): string => {
    if (value === undefined) return 'undefined';
    return `v${values.includes(value) ? values.indexOf(value) : values.push(value) - 1}`;
  };
  const handOver = (from: Handover, passed: number): string => `{ from = '${from}'; passed = ${passed}; break; }`;
  const ifDirty = (from: Handover): string => `if (state.dirty === i) ${handOver(from, -1)}`;
  const each = (list: Stay[], code: (call: string, index: number) => string): string[] =>
    list.map(({ run, params, slot }, index) => {
      const setSlot = slot === list[index - 1]?.slot ? '' : `call.slot = ${slot};`;
      return setSlot + code(`${nameOf(run)}(args, ${nameOf(params)})`, index);
    });
  const stays = (list: Stay[]): string[] => each(list, (call) => `try { ${call}; } catch (e) { call.fail(e); }`);
  const guards = (list: Stay[], from: Handover): string[] =>
    each(list, (call, index) => `try { if (${call}) ${handOver(from, index)} } catch (e) { call.fail(e); }`);

  const cases = configurations.flatMap(({ lists: { onStay, interrupts, frame } }, index) => [
    `case ${index + 1}:`,
    ...(switchFirst ? [] : [...stays(onStay), ifDirty('afterStay')]),
    `if (link !== undefined && !link.skipFrame(call)) ${handOver('afterStay', -1)}`,
    'state.timed = i;',
    ...(interrupts.length
      ? ['call.isInterrupt = true;', ...guards(interrupts, 'interrupt'), 'call.isInterrupt = false;']
      : []),
    ...guards(frame, 'frame'),
    ...(switchFirst ? [ifDirty('afterSwitch'), ...stays(onStay)] : []),
    ifDirty('end'),
    `if (link !== undefined && !link.endSkippedFrame()) ${handOver('end', -1)}`,
    'continue;',
  ]);
  const source = `'use strict'; // ${serial++}
    const [${values.map((_, index) => `v${index}`)}] = values;
    return (state, call) => {
      const { cases, contexts, links, count } = state, { args } = call;
      for (let i = 0; i < count; i++) {
        let from = 'start', passed = -1;
        const link = links[i];
        state.cursor = i;
        args.context = contexts[i];
        switch (cases[i]) { ${cases.join('\n')} }
        state.resume(call, from, passed);
      }
    };`;
  return new Function('values', source)(values);
}

/** The generated loop of one chart, which all its crowds share. It gains a case for each new set of active states. */
export class SharedLoop {
  private readonly configurations: Configuration[] = [];
  /** By the active states. */
  private readonly cases = new Map<string, number>();
  private callSites = 0;
  /** For each order. */
  private loops: (Loop | undefined)[] = [];
  private isForbidden = false;

  /** A configuration's case, or 0 if the loop is full. */
  caseOf(configuration: Configuration): number {
    if (configuration.loopCase < 0) configuration.loopCase = this.add(configuration);
    return configuration.loopCase;
  }

  /** The loop, unless generated code is forbidden. */
  generated(switchFirst: boolean): Loop | undefined {
    try {
      if (!this.isForbidden) this.loops[+switchFirst] ??= generateLoop(this.configurations, switchFirst);
    } catch (error) {
      // Chrome, Firefox and Node throw an EvalError under a policy, or a TypeError under Trusted Types.
      if (error instanceof SyntaxError) throw error;
      this.isForbidden = true;
    }
    return this.loops[+switchFirst];
  }

  private add(configuration: Configuration): number {
    const { lists, nodes, chart } = configuration;
    const { onStay, interrupts, frame } = lists;
    // Configurations that differ only in their history have the same quiet frame.
    const value = chart
      .inDocumentOrder(nodes)
      .map((node) => chart.factsOf(node).index)
      .join();
    const known = this.cases.get(value);
    if (known) return known;
    const callSites = this.callSites + 1 + onStay.length + interrupts.length + frame.length;
    if (callSites > MAX_CALL_SITES) return 0;
    this.callSites = callSites;
    this.loops = [];
    this.cases.set(value, this.configurations.push(configuration));
    return this.configurations.length;
  }
}
