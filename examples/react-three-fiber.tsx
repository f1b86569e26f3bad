import { frameSetup, frameTypes, timing } from 'framechart';
import { useAnimator, useCharacter, useRunner, useSelector } from 'framechart/react';
import type { ReactElement } from 'react';
import type { Object3D } from 'three';

const chart = frameSetup({
  types: frameTypes<Object3D>(),
  actions: {
    turn: ({ context, event }) => context.owner.rotateY(timing(event).deltaTime),
  },
}).createMachine({
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'idle',
  states: {
    idle: { meta: { play: { state: 'Idle', fade: 0.2 }, onStay: 'turn' }, on: { 'next.attack': 'attack' } },
    attack: { meta: { play: { state: 'Attack1', fade: 0.1, loop: false } }, on: { 'clip.end': 'idle' } },
  },
});

/** A knight who attacks when clicked. Put him inside a `<Canvas>`, under a `<Suspense>`. */
export function Knight({ url }: { url: string }): ReactElement {
  const { model, clips } = useCharacter(url);
  const animator = useAnimator(model, clips);
  const knight = useRunner(chart, { owner: model, animator });
  const isAttacking = useSelector(knight, (snapshot) => snapshot.matches('attack'));

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a group is three.js's, and no element of the page.
    <group onClick={() => knight.bufferRequest('attack', 0.2)}>
      <primitive object={model} />
      <mesh rotation-x={-Math.PI / 2}>
        <ringGeometry args={[0.7, 0.9]} />
        <meshBasicMaterial color={isAttacking ? 'red' : 'blue'} />
      </mesh>
    </group>
  );
}
