import { Animator, type Controller } from 'framechart/three';
import { type AnimationClip, Object3D } from 'three';
import imported from '../../fixtures/three/controller-v1.json' with { type: 'json' };

const model = new Object3D();
const clips: AnimationClip[] = [];

const literal = new Animator(model, clips, {
  version: 1,
  parameters: { speed: { type: 'float' }, attack: { type: 'trigger', buffer: 0.15 }, dead: { type: 'bool' } },
  layers: [
    {
      name: 'Base',
      initial: 'Move',
      anyState: [{ to: 'Die', when: [['dead', '==', true]], duration: 0.1 }],
      states: [
        {
          name: 'Move',
          blend: {
            type: '1d',
            parameter: 'speed',
            children: [
              { clip: 'Idle', at: 0 },
              { clip: 'Run', at: 4 },
            ],
          },
          transitions: [{ to: 'Attack', when: [['attack']], duration: 0.1 }],
        },
        { name: 'Combat', states: [{ name: 'Attack', clip: 'Chop', loop: false, events: [{ at: 0.4, name: 'hit' }] }] },
        { name: 'Die', clip: 'Death', loop: false },
      ],
    },
    { name: 'Hurt', sync: { layer: 0 } },
  ],
});
literal.setFloat('speed', 2);
literal.setTrigger('attack');
literal.crossFade('Attack', 0.1, { layer: 'Hurt' });
literal.play(['Combat', 'Attack']);
literal.addEventListener('event', (event) => event.name.length + event.weight);
literal.addEventListener('event', ({ name }) => name satisfies 'hit');
literal.current(0).name satisfies 'Move' | 'Combat' | 'Attack' | 'Die';
// @ts-expect-error a misspelt parameter
literal.setFloat('sped', 2);
// @ts-expect-error a parameter of another type
literal.setTrigger('dead');
// @ts-expect-error a misspelt state
literal.play('Atack');
// @ts-expect-error a misspelt layer
literal.current('Bass');
// @ts-expect-error a literal is held to the format
new Animator(model, clips, { version: 1, layers: [{ name: 'Base', blending: 'multiply' }] });

export const anyAnimator: Animator = literal;

const widened = {
  version: 1,
  parameters: { speed: { type: 'float' } },
  layers: [{ name: 'Base', states: [{ name: 'Idle' }] }],
};
const fromFile = new Animator(model, clips, imported);
const fromVariable = new Animator(model, clips, widened);
const parsed = new Animator(model, clips, JSON.parse(''));
const typed = new Animator(model, clips, JSON.parse('') as Controller);
const name: string = model.name;
for (const animator of [fromFile, fromVariable, parsed, typed]) {
  animator.setFloat(name, 1);
  animator.setTrigger(name);
  animator.play(name, { layer: name });
}

const checked = { version: 1, parameters: { go: { type: 'trigger' } }, layers: [] } as const satisfies Controller;
export const named: Animator<typeof checked> = new Animator(model, clips, checked);
named.setTrigger('go');
// @ts-expect-error a controller that is declared apart keeps its names
named.setTrigger('stop');
