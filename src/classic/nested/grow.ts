import type { StateMachineEngine } from '../state-machine-engine.js';
import { Level } from './level.js';
import { NestedEngine } from './nested-engine.js';

/**
 * Turns a flat machine into the root of a tree, where it stands. A `StateMachine` runs on the flat engine until it uses
 * something that needs the nested one, so that it pays nothing for what it does not use.
 *
 * Subscribers, panels, loops and the animator all hold the engine, and a hook may be running on it. So the object stays,
 * and its prototype is changed, between two steps.
 */
export function grow(machine: object, engine: StateMachineEngine<unknown>): Level {
  const level = new Level(machine, false, engine.any, engine.rare.title, engine.rare.names);
  const follow = (): void => {
    if (level.current) level.current.isActive = false;
    level.current = level.find(engine.id);
    if (level.current) level.current.isActive = engine.inside;
  };
  for (const node of engine.nodes.values()) level.add(node, undefined, {});
  level.engine = engine;
  level.start = engine.initial;
  follow();
  engine.betweenSteps(() => {
    follow();
    // The new fields come first: V8 shares no shape between objects that gain a field after a change of prototype.
    NestedEngine.prototype.takeOver.call(engine as never, level);
    Object.setPrototypeOf(engine, NestedEngine.prototype);
  });
  return level;
}
