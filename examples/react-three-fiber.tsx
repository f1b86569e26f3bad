import { useFrame } from '@react-three/fiber';
import { frameTypes, Runner, timing } from 'framechart';
import { type ReactElement, useEffect, useRef } from 'react';
import type { Mesh } from 'three';
import { setup } from 'xstate';

const turret = setup({
  types: frameTypes<Mesh>(),
  actions: {
    turn: ({ context, event }) => {
      context.owner.rotation.y += timing(event).deltaTime;
    },
    grow: ({ context }) => context.owner.scale.multiplyScalar(2),
    shrink: ({ context }) => context.owner.scale.divideScalar(2),
  },
}).createMachine({
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'scan',
  states: {
    scan: { entry: 'grow', exit: 'shrink', meta: { onStay: 'turn' }, after: { 2000: 'rest' } },
    rest: { after: { 1000: 'scan' } },
  },
});

/** Put it inside a `<Canvas>`. */
export function Turret(): ReactElement {
  const mesh = useRef<Mesh>(null);
  const runner = useRef<Runner<typeof turret>>(null);

  // Strict mode runs the effect, its clean-up, and the effect again: each run makes its own Runner.
  useEffect(() => {
    const started = new Runner(turret, { owner: mesh.current as Mesh });
    runner.current = started;
    return () => started.stop();
  }, []);

  // The first frame after a hidden tab can be minutes long.
  useFrame((_, delta) => runner.current?.FSMRun(Math.min(delta, 0.25)));

  return (
    <mesh ref={mesh}>
      <boxGeometry />
      <meshNormalMaterial />
    </mesh>
  );
}
