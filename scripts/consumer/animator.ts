import { Animator, AnimatorCrowd } from 'framechart/three';
import { AnimationClip, NumberKeyframeTrack, Object3D } from 'three';
import { same } from './same.js';

const model = new Object3D();
const clips = ['Idle', 'Chop'].map(
  (name, i) => new AnimationClip(name, 1, [new NumberKeyframeTrack('.position[y]', [0, 1], [i, i + 1])]),
);

/** Exported for its inferred type, and for the app. */
export const animator = new Animator(model, clips, {
  version: 1,
  parameters: { attack: { type: 'trigger' } },
  layers: [
    {
      name: 'Base',
      states: [
        { name: 'Move', clip: 'Idle', transitions: [{ to: 'Attack', when: [['attack']] }] },
        { name: 'Attack', clip: 'Chop', loop: false, events: [{ at: 0.4, name: 'hit' }] },
      ],
    },
  ],
});

const heard: string[] = [];
animator.addEventListener('event', (event) => heard.push(event.name));
animator.setTrigger('attack');
animator.update(0.5);
same([animator.current(0).name, model.position.y, heard], ['Attack', 1.5, ['hit']]);

const army = new AnimatorCrowd(model, clips, undefined, { capacity: 1, onWarning() {} });
const soldier = army.add();
soldier.play('Chop');
army.update(0.25);
same(soldier.current().normalizedTime, 0.25);

/** Never called: each line is a mistake that the types must catch. */
export function mistakes(): void {
  // @ts-expect-error a misspelt parameter
  animator.setTrigger('atack');
  // @ts-expect-error a parameter of another type
  animator.setFloat('attack', 1);
  // @ts-expect-error a misspelt state
  animator.play('Atack');
  // @ts-expect-error the model is an Object3D
  new Animator('model', clips, animator.controller);
}
