import type { AnyEventObject, AnyTransitionDefinition } from 'xstate';
import type { Question, Stay } from '../../runtime/chart/chart.js';
import { ActionArgs, attempt, type Call } from '../../runtime/engine/call.js';
import { admit } from '../../runtime/engine/chains.js';
import { firstToPass } from '../../runtime/engine/select.js';
import { STOP } from '../../runtime/engine/stepper.js';
import { FramechartError, MAX_TRANSITIONS, quote } from '../../runtime/errors.js';
import { TAKE_REQUEST } from '../classic-engine.js';
import type { StateId } from '../state-base.js';
import type { Level, Member } from './level.js';
import { nestedOf } from './nested-layout.js';
import { Route, type Way } from './route.js';
import { TreeEngine } from './tree-engine.js';

/** The events of `StateCanExit` and `RequestExit`. */
export const CAN_EXIT = 'framechart.canExit';
export const REQUEST_EXIT = 'framechart.requestExit';

/** The error for a call on a child machine that is not active. */
export function notActive(level: Level, method: string): FramechartError {
  return new FramechartError(
    'NOT_STARTED',
    `${level.where()} is not active, so ${method} has no state to start from. ` +
      'Enter it from its parent, and choose its first state with SetStartState.',
  );
}

/**
 * UnityHFSM's order of asking, on the one chart: level by level from the outside, with at most one transition for each,
 * which the current state may hold back. Each transition that is let go is then one of XState's steps.
 *
 * An event is for the level at its `within`, or else for the root.
 */
export class NestedEngine extends TreeEngine {
  /** How many ghost states the running switch has passed through. */
  declare private ghosts: number;

  override takeOver(root: Level): void {
    super.takeOver(root);
    this.ghosts = 0;
  }

  /** What a transition is waiting for, in words, if it is the one that its level is holding back. */
  holdOn(transition: AnyTransitionDefinition): string | undefined {
    for (const member of this.root.line()) {
      const { level, part, label } = member;
      if (level.waiting && part && this.questionOf(level, level.waiting)?.transition === transition) {
        return `${part.node.meta.nested.holds} in ${label}`;
      }
    }
    return undefined;
  }

  /** Takes up the root's `nextState`. Each level switches just before its state's turn in `stay`. */
  protected override switch(call: Call, isRequested: boolean, request: unknown): void {
    if (isRequested === false || this.running === false) return;
    if (!this.isRequested || this.request !== null) this.root.request = request as StateId | null;
    if (!this.isRequested) this.request = null;
    if (this.stale) this.catchUp(call);
  }

  protected override stay(call: Call, stays: Stay[], deltaTime: number): void {
    if (stays !== this.place.onStay) {
      super.stay(call, stays, deltaTime);
      return;
    }
    this.update(call, this.root, deltaTime);
  }

  protected override handle(call: Call, event: AnyEventObject): void {
    const { type } = event;
    if (this.stale && this.running) this.catchUp(call);
    if (event === STOP || type.startsWith('xstate.')) {
      super.handle(call, event);
      return;
    }
    if (!this.running || (call.chain > MAX_TRANSITIONS ? !admit(call, this) : call.halted)) return;
    const level = Array.isArray(event.within) ? this.root.at(event.within) : this.root;
    if (!level) return;
    const args = new ActionArgs(this, this.context, event);
    const { chain } = call;
    if (type.startsWith('next.')) this.answer(call, level, args);
    else if (!level.timing.active) return;
    else if (type === CAN_EXIT) this.release(call, level.timing.isFree ? level : undefined);
    else if (type === REQUEST_EXIT) this.propose(call, level, new Route(null, null, { force: event.force }));
    else if (type === TAKE_REQUEST) this.takeRequest(call, level);
    else {
      if (type.startsWith('clip.')) this.tell(call, args);
      this.offer(call, level, args);
    }
    // An actor and its inspectors hear of every event, taken or not.
    if (call.chain === chain && this.extras !== undefined) this.step(call, args, undefined);
  }

  /** A level's turn in a frame. */
  private update(call: Call, level: Level, deltaTime: number): void {
    if (level.isParallel === true) {
      const { members } = level;
      for (let index = 0; index < members.length; index++) this.updateState(call, members[index], deltaTime);
      return;
    }
    this.poll(call, level);
    // What the hooks of a switch have asked for is handled once it is over.
    if (call.chain > 0 || call.queue !== undefined) this.drain(call);
    this.updateState(call, level.current as Member, deltaTime);
  }

  private updateState(call: Call, member: Member, deltaTime: number): void {
    if (member.isActive === false) return;
    const { child, level } = member;
    if (member.isHooked === true) {
      call.slot = member.part.slot;
      try {
        member.state.OnUpdate(deltaTime);
      } catch (error) {
        call.fail(error);
      }
      if (call.queue !== undefined) this.drain(call);
    }
    if (child !== undefined && member.isActive) this.update(call, child, deltaTime);
    if (member.canExit === undefined || !member.isActive || level.timing.waiting === undefined) return;
    if (this.allowsExit(call, member)) this.release(call, level);
    this.drain(call);
  }

  /** Tries a level's transitions from any state, then its `nextState`, then those of its current state. */
  private poll(call: Call, level: Level): void {
    if (this.stale === true) this.catchUp(call);
    const watcher = this.extras === undefined ? undefined : this.extras.watcher;
    const { request } = level;
    if (request !== null) level.request = null;
    if (level.waiting !== undefined && this.hasLapsed(call, level, level.waiting)) level.waiting = undefined;
    const current = level.current as Member;
    const asked = request === null ? undefined : this.named(call, level, request);
    if (watcher !== undefined) watcher.polling(asked?.id, asked && `next.${asked.key}`);
    let question = this.first(call, current.part.any, call.args);
    // A condition may have added transitions.
    if (question === undefined && this.stale) this.catchUp(call);
    const isGranted = question === undefined && asked !== undefined && asked !== current;
    if (isGranted) {
      question = asked.part?.ask;
      if (level === this.root) this.extras?.escort?.granted(request);
    } else if (question === undefined) question = this.first(call, current.part.own, call.args);
    if (watcher !== undefined) watcher.polled(question?.transitions);
    if (isGranted) this.propose(call, level, new Route(request, null, {}), question);
    else if (question !== undefined) this.follow(call, level, question, undefined);
  }

  private first(call: Call, questions: Question[], args: ActionArgs): Question | undefined {
    const index = firstToPass(call, questions, args, this.extras === undefined ? undefined : this.extras.watcher);
    return index < 0 ? undefined : questions[index];
  }

  /** A level's state. If there is none of that id, the call fails. */
  private named(call: Call, level: Level, id: unknown): Member | undefined {
    try {
      return level.memberOf(id);
    } catch (error) {
      call.fail(error);
      return undefined;
    }
  }

  /** `next.<key>` switches at once, unless it `waits`. With no `within`, it is for the outermost level that has the key. */
  private answer(call: Call, level: Level, args: ActionArgs): void {
    const { type, within, waits } = args.event;
    const levels = within ? [level] : [level, ...level.line().flatMap(({ child }) => child ?? [])];
    const key = type.slice('next.'.length);
    const member = levels.find(({ isParallel, byKey }) => !isParallel && byKey.has(key))?.byKey.get(key);
    if (!member) return;
    if (member.level.holder && !member.level.active) call.fail(notActive(member.level, 'SetState'));
    else this.propose(call, member.level, new Route(member.id, null, { force: !waits }), member.part?.ask, args);
  }

  /** Takes the `nextState` that an `OnClip` has written. */
  private takeRequest(call: Call, level: Level): void {
    const id = (level === this.root ? this.request : level.request) as StateId | null;
    this.requestIn(level, null);
    const member = id === null ? undefined : this.named(call, level, id);
    if (member && member !== level.current) this.propose(call, level, new Route(id, null, {}));
  }

  /** Calls the `OnClip` of the active states that may hear a clip event. */
  private tell(call: Call, args: ActionArgs): void {
    const listeners = this.place.onEvent(args.event.type).filter(({ transition }) => transition.eventType === 'clip.*');
    for (const question of this.audience(listeners, args)) this.step(call, args, question);
  }

  private audience(questions: Question[], { event }: ActionArgs): Question[] {
    return this.extras?.escort?.link?.audience(questions, event) ?? questions;
  }

  /** Offers a trigger to a level and, if it has no transition for it, to the levels inside. */
  private offer(call: Call, level: Level, args: ActionArgs): void {
    const { type, isLocal } = args.event;
    if (this.stale) this.catchUp(call);
    const question = level.active && this.first(call, this.audience(level.active.part.on(type), args), args);
    if (question) this.follow(call, level, question, args);
    if (question || isLocal === true) return;
    for (const member of level.inner) if (member.child && member.isActive) this.offer(call, member.child, args);
  }

  private follow(call: Call, level: Level, question: Question, args: ActionArgs | undefined): void {
    this.propose(call, level, this.ways[nestedOf(question.transition).at as number].way, question, args);
  }

  /** Takes a transition now or, if the current state holds it back, has it wait in place of any that did. */
  private propose(call: Call, level: Level, way: Way, question?: Question, args?: ActionArgs): void {
    const { current } = level;
    if (way.isExit !== true && this.named(call, level, way.To) === undefined) return;
    if (current === undefined || current.holds === false || level.isFree || way.force) {
      this.go(call, level, way, question, args);
      return;
    }
    level.waiting = way;
    this.askToExit(call, current);
  }

  /** Asks a state that is holding a transition back, and those inside it that hold too, whether it may be left now. */
  private askToExit(call: Call, member: Member): void {
    const { child, level, canExit } = member;
    if (canExit !== undefined && this.allowsExit(call, member)) this.release(call, level);
    else if (child?.isParallel === false) {
      if ((child.current as Member).holds) this.askToExit(call, child.current as Member);
    } else if (child !== undefined && canExit === undefined) {
      const { members } = child;
      for (let index = 0; index < members.length && level.timing.waiting; index++) this.askToExit(call, members[index]);
    }
  }

  private allowsExit(call: Call, { canExit, part }: Member): boolean {
    call.slot = part.slot;
    try {
      return !!canExit?.();
    } catch (error) {
      call.fail(error);
      return false;
    }
  }

  /** Lets a level's waiting transition go, if it has one. Parallel states pass this on, unless they have a `canExit`. */
  private release(call: Call, level: Level | undefined): void {
    if (level?.isParallel) {
      if (level.holder?.isActive && !level.holder.canExit) this.release(call, level.holder.level);
    } else if (level?.waiting) {
      if (this.hasLapsed(call, level, level.waiting)) level.waiting = undefined;
      else this.go(call, level, level.waiting, undefined, undefined);
    }
  }

  /** Whether a waiting transition is to be dropped, since it rechecks and no longer holds. */
  private hasLapsed(call: Call, level: Level, way: Way): boolean {
    if (way.recheck !== true) return false;
    const from = level.any.includes(way) ? undefined : level.current;
    call.slot = (level.current as Member).part.slot;
    try {
      return !this.holds(level, way, from);
    } catch (error) {
      call.fail(error);
      return true;
    }
  }

  /** The chart's transition for one that is waiting. An exit that was asked for by hand has none. */
  private questionOf(level: Level, way: Way): Question | undefined {
    const { part } = level.current ?? {};
    const questions = way.trigger === undefined ? [...(part?.any ?? []), ...(part?.own ?? [])] : part?.on(way.trigger);
    const isIt = ({ transition }: Question): boolean => this.ways[nestedOf(transition).at as number].way === way;
    return questions?.find(isIt) ?? level.find(way.To)?.part?.ask;
  }

  /** Has XState take a transition. If it would enter a machine that has no start state, nothing changes. */
  private go(call: Call, level: Level, way: Way, known: Question | undefined, args: ActionArgs | undefined): void {
    const target = level.find(way.To);
    level.waiting = undefined;
    if (!admit(call, this)) return;
    try {
      target?.child?.checkStart();
    } catch (error) {
      call.fail(error);
      return;
    }
    const isFitted = this.stale === false && this.isWhole === true;
    if (!isFitted) this.catchUp(call, target);
    const question = isFitted && known !== undefined ? known : this.questionOf(level, way);
    if (way.onTransition !== undefined) attempt(way.onTransition);
    if (question) this.step(call, args ?? this.argsFor(call, question, question.transition.eventType), question);
    if (target !== undefined) {
      this.settle(call, target, way);
      return;
    }
    this.release(call, level.holder?.level);
    if (way.afterTransition !== undefined) attempt(way.afterTransition);
  }

  /** What follows the entry of a state, innermost first: the callback, the listeners, and a ghost's transitions. */
  private settle(call: Call, member: Member, way: Way | undefined): void {
    const { child, level } = member;
    if (child !== undefined) for (const inner of child.inner) this.settle(call, inner, undefined);
    if (way?.afterTransition !== undefined) attempt(way.afterTransition);
    if (level.listeners !== undefined)
      for (const listener of [...level.listeners]) attempt(() => listener(member.id as never));
    if (member.ghost === false || call.halted) return;
    if (this.stale) this.catchUp(call);
    const question = this.first(call, member.part.own, call.args);
    if (question === undefined) return;
    if (call.chain >= MAX_TRANSITIONS && this.ghosts > MAX_TRANSITIONS / 2) {
      call.fail(ghostCycle(level.where(), call.cycle ?? []));
      call.halted = true;
      return;
    }
    this.ghosts++;
    try {
      this.follow(call, level, question, undefined);
    } finally {
      this.ghosts--;
    }
  }
}

function ghostCycle(where: string, states: Iterable<string>): FramechartError {
  return new FramechartError(
    'TRANSITION_CYCLE',
    `${where}: the ghost states ${[...states].map(quote).join(', ')} lead to each other in a cycle that never ends. ` +
      'Give one of their transitions a condition that turns false, or make one of them an ordinary state.',
  );
}
