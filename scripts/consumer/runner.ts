import { Crowd, FramechartError, FrameLoop, Runner } from 'framechart';
import { hero, type Knight } from './hero.js';
import { same } from './same.js';

const knight: Knight = { x: 0, speed: 0, health: 1, stamina: 1 };

/** Exported for its inferred type, as are the others here. */
export const fsm = new Runner(hero, { owner: knight });
fsm.nextState = 'attack';
fsm.FSMRun(1 / 60);
same([fsm.curState, fsm.actor.getSnapshot().value, knight.stamina], ['attack', { alive: 'attack' }, 0]);

/** A save, in the middle of the attack. */
export const saved = fsm.save();
knight.speed = 2;
fsm.FSMRun(0.6);
fsm.FSMRun(0.5);
same([fsm.curState, fsm.context.owner.x], ['move', 1]);
fsm.restore(saved);
same(fsm.curState, 'attack');

let refusal: unknown;
try {
  // @ts-expect-error the chart has no such state
  fsm.nextState = 'atack';
  fsm.FSMRun();
} catch (error) {
  refusal = error;
}
same(refusal instanceof FramechartError, true);

/** A crowd on the same chart. */
export const crowd = new Crowd(hero);
/** One that dies in its first frame. */
export const member = crowd.add({ ...knight, health: 0 });
const loop = new FrameLoop();
loop.add(crowd);
loop.step();
same(member.curState, 'die');

/** Never called: each line is a mistake that the types must catch. */
export function mistakes(): void {
  // @ts-expect-error the owner is a Knight
  new Runner(hero, { owner: 'knight' });
  // @ts-expect-error and it must be given
  new Runner(hero);
  // @ts-expect-error the chart has no such event
  fsm.send({ type: 'jump' });
  // @ts-expect-error the context is typed
  fsm.context.owner.mana;
  // @ts-expect-error so is the actor's
  fsm.actor.getSnapshot().context.owner.mana;
  // @ts-expect-error so are snapshots
  fsm.subscribe((snapshot) => snapshot.context.owner.mana);
  // @ts-expect-error so are a member's requests
  member.nextState = 'atack';
  // @ts-expect-error the engine's own members are not published
  fsm.macrostep;
}
