import type { AnyEventObject, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { StateMachineEngine } from '../classic/state-machine/engine.js';
import { viaOf } from '../classic/state-machine/events.js';
import type { Candidate } from '../runtime/chart/chart.js';
import type { Configuration } from '../runtime/chart/configuration.js';
import { areRelated, transitionsOf } from '../runtime/chart/tree.js';
import { type Call, report } from '../runtime/engine/call.js';
import type { Engine } from '../runtime/engine/engine.js';
import type { Watcher } from '../runtime/engine/watcher.js';
import { quote } from '../runtime/errors.js';
import { type Args, snapshotWith } from '../runtime/xstate/internals.js';
import { canCompete, isInTree, isRule, shownTransition, stateTraits, transitionTraits } from './nested.js';
import { GuardAsker } from './probe-guards.js';
import type { Note, Refusal, Verdict } from './probe-types.js';

type Transition = AnyTransitionDefinition;

const MAX_REFUSALS = 4;

/** The number of a machine's frame: by the clock that a probe was given, or else by its own count. */
export function frameOf(engine: Engine, clock: (() => number) | undefined): number {
  return clock?.() ?? engine.frameCount();
}

/** The transition that diagrams show for one that was asked. A `StateMachine`'s chart has copies of the user's. */
function shownFor(transition: Transition): Transition {
  return (isRule(transition) && shownTransition(transition.source, transitionTraits(transition).number)) || transition;
}

/** Turns what an engine does into verdicts, refusals and notes. A watched machine runs just as any other does. */
export class Recorder implements Watcher {
  readonly listeners = new Set<(note: Note) => void>();
  readonly verdicts = new Map<Transition, { -readonly [Key in keyof Verdict]: Verdict[Key] }>();
  refusal: Refusal | undefined;
  refusals: readonly Refusal[] = [];
  /** The buffered request that was last polled, and what stood in its way. */
  waiting: { readonly asked: unknown; readonly refusal: Refusal } | undefined;
  /** The game's own frame number, to use in place of the engine's count. */
  clock: (() => number) | undefined;
  private readonly asker = new GuardAsker();
  private readonly engine: Engine;
  /** The states that the running switch or step started from. */
  private before: Configuration;
  /** When each guard last said no, counted in selections, which tells this one's answers from older ones. */
  private readonly deniedAt = new Map<Transition, number>();
  private selection = 0;
  private taken: Transition[] = [];
  private readonly fresh = new Set<AnyStateNode>();
  private request: unknown;
  private requestType: string | undefined;
  private wasPolled = false;

  constructor(engine: Engine) {
    this.engine = engine;
    this.before = engine.view();
  }

  polling(request: unknown, type: string | undefined): void {
    this.selection++;
    this.request = request;
    this.requestType = type;
  }

  polled(selected: readonly Transition[] | undefined): void {
    const chosen = selected?.map(shownFor);
    const { active } = this.before;
    const { interrupts, frame } = this.before.lists;
    for (const node of active) {
      for (const transition of node.transitions.get('interrupt') ?? []) {
        if (!transition.reenter && this.before.hasReached(transition)) this.note(transition, 'active');
      }
    }
    if (chosen) {
      for (const { transition } of [...interrupts, ...frame]) this.outrank(transition, chosen);
    }
    if (this.request !== undefined) this.judgeRequest(chosen ?? []);
    this.wasPolled = chosen !== undefined;
  }

  ask(call: Call, candidate: Candidate, args: Args): boolean {
    const { errors } = call;
    const transition = shownFor(candidate.transition);
    if (this.asker.ask(candidate, args)) {
      // A copy of a transition passes without being taken: it makes a request, which may be held back.
      if (transition !== candidate.transition) this.verdicts.delete(transition);
      return true;
    }
    if (this.asker.isRuleToBlame && call.errors === errors) return false;
    if (call.errors > errors) this.note(transition, 'threw');
    else this.note(transition, 'failed', undefined, this.asker.culprit);
    this.deniedAt.set(transition, this.selection);
    return false;
  }

  took(transitions: readonly Transition[], event: AnyEventObject): void {
    const shown = transitions.flatMap((each) => (isInTree(each.source) ? (this.takenInTree(each, event) ?? []) : each));
    this.taken.push(...shown);
    for (const transition of shown) this.note(transition, 'taken');
  }

  entered(node: AnyStateNode): void {
    this.fresh.add(node);
  }

  stepped(event: AnyEventObject): void {
    const { taken, engine } = this;
    if (taken.length > 0) {
      for (const { transition } of this.before.candidates(event.type, this.wasPolled)) {
        if (this.verdicts.get(transition)?.outcome !== 'active') this.outrank(transition, taken);
      }
    }
    // What was said of a state's transitions on an earlier visit says nothing of this one.
    for (const node of this.fresh) {
      for (const transition of transitionsOf(node)) {
        const isAskedOnEntry = transition.eventType === '' || stateTraits(node).ghost;
        const isNews = isAskedOnEntry && this.deniedAt.get(transition) === this.selection;
        if (!isNews) this.verdicts.delete(transition);
      }
    }
    this.fresh.clear();
    this.taken = [];
    this.wasPolled = false;
    this.selection++;
    this.before = engine.configuration;
    if (taken.length === 0) return;
    const snapshot = snapshotWith(engine.snapshot(), { machine: this.before.chart.machine });
    // A transition that was held back goes on one of the chart's own events, which no diagram shows.
    const isOwn = isInTree(taken[0].source) && event.type.startsWith('framechart.');
    const cause = isOwn ? { type: taken[0].eventType } : event;
    this.tell({ kind: 'step', frame: this.frame(), event: cause, transitions: taken, snapshot });
    if (!engine.running) this.tell({ kind: 'stop' });
  }

  reset(): void {
    this.before = this.engine.configuration;
    this.taken = [];
    this.verdicts.clear();
    this.deniedAt.clear();
    this.refusal = this.waiting = undefined;
    this.refusals = [];
    this.tell({ kind: 'reset' });
    if (!this.engine.running) this.tell({ kind: 'stop' });
  }

  /** A `StateMachine` may take a user's transition in several steps. The one that counts is the switch, or the exit. */
  private takenInTree(transition: Transition, event: AnyEventObject): Transition | undefined {
    const via = viaOf(event);
    const isExit = /^framechart\.exit\b/.test(event.type) && !transition.guard;
    if (!transition.target && !isExit) return undefined;
    if (via) return shownTransition(transition.source, (this.engine as StateMachineEngine).user.numberOf(via));
    return isRule(transition) ? undefined : transition;
  }

  private frame(): number {
    return frameOf(this.engine, this.clock);
  }

  private tell(note: Note): void {
    for (const listener of [...this.listeners]) {
      try {
        listener(note);
      } catch (error) {
        report(error);
      }
    }
  }

  private note(transition: Transition, outcome: Verdict['outcome'], by?: Transition, part?: string): void {
    const frame = this.frame();
    const verdict = this.verdicts.get(transition);
    // A verdict that only recurs is kept, so that a quiet frame makes no new one.
    if (verdict?.outcome === outcome && verdict.by === by && verdict.part === part) verdict.frame = frame;
    else this.verdicts.set(transition, { outcome, by, part, frame });
  }

  /** Marks a transition that was neither denied nor among the winners. */
  private outrank(transition: Transition, winners: readonly Transition[]): void {
    if (winners.includes(transition) || this.deniedAt.get(transition) === this.selection) return;
    if (!canCompete(transition, winners[0])) return;
    const isRelated = ({ source }: Transition): boolean => areRelated(source, transition.source);
    this.note(transition, 'outranked', winners.find(isRelated) ?? winners[0]);
  }

  private judgeRequest(chosen: readonly Transition[]): void {
    const { requestType: type } = this;
    const request =
      type?.slice('next.'.length) ?? (typeof this.request === 'string' ? this.request : quote(this.request));
    const obstacle = this.obstacleTo(request, chosen);
    const parts = obstacle?.by.map((transition) => this.verdicts.get(transition)?.part) ?? [];
    const refusal = obstacle && { request, ...obstacle, parts, frame: this.frame() };
    // A buffered request is asked again in the next frame, so it has not been refused until its time is up.
    if (refusal && this.engine.extras?.buffered?.request === this.request) {
      this.waiting = { asked: this.request, refusal };
      return;
    }
    this.refusal = refusal;
    this.waiting = undefined;
    const others = this.refusals.filter((each) => each.request !== request);
    this.refusals = refusal ? [...others, refusal].slice(-MAX_REFUSALS) : others;
    if (refusal) this.tell({ kind: 'refusal' });
  }

  /** What kept the request that was polled from being granted, if anything did. */
  private obstacleTo(request: string, chosen: readonly Transition[]): Pick<Refusal, 'reason' | 'by'> | undefined {
    const { requestType: type, before } = this;
    if (!type) return { reason: 'unknown', by: [] };
    const candidates = before.candidates(type, true);
    if (candidates.some(({ transition }) => chosen.includes(transition))) return undefined;
    if (chosen[0]?.eventType === 'interrupt') {
      for (const { transition } of candidates) this.outrank(transition, chosen);
      return { reason: 'interrupt', by: chosen };
    }
    const isDenied = (transition: Transition): boolean => this.deniedAt.get(transition) === this.selection;
    const reached = candidates.filter(({ transition }) => before.hasReached(transition) && !isDenied(transition));
    for (const { transition } of reached) this.note(transition, 'active');
    const by = candidates.map(({ transition }) => transition).filter(isDenied);
    const isActive = reached.length > 0 || before.active.some(({ key, parent }) => parent && key === request);
    return { reason: by.length > 0 ? 'guard' : isActive ? 'active' : 'unhandled', by };
  }
}
