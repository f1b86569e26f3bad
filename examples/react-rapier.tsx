import { useFrame, useThree } from '@react-three/fiber';
import { useRapier } from '@react-three/rapier';
import { FollowCamera, Input } from 'framechart/character';
import { useCharacter } from 'framechart/react';
import { useRapierCharacter } from 'framechart/react-rapier';
import { type ReactElement, useEffect, useRef } from 'react';

/** The player. Put him inside `<Physics timeStep="vary">`, under a `<Suspense>`. */
export function Player({ url }: { url: string }): ReactElement {
  const { model, clips } = useCharacter(url);
  const hero = useRapierCharacter(model, clips, { jumpHeight: 1.2 });
  const { rapier, world } = useRapier();
  const { camera, gl } = useThree();
  const controls = useRef<{ input: Input; view: FollowCamera }>(null);

  useEffect(() => {
    if (!hero) return;
    const input = new Input({ element: gl.domElement });
    const view = new FollowCamera(camera, hero, { rapier, world, input });
    controls.current = { input, view };
    return () => {
      controls.current = null;
      input.dispose();
      view.dispose();
    };
  }, [hero, camera, gl, rapier, world]);

  useFrame((_, deltaTime) => {
    if (!hero || !controls.current) return;
    const { input, view } = controls.current;
    // The first frame after a hidden tab can be minutes long.
    const seconds = Math.min(deltaTime, 0.25);
    input.update(seconds);
    const { x, z } = input.getMove(camera);
    hero.move(4 * x, 4 * z);
    if (input.getButtonDown('jump')) hero.bufferRequest('jump', 0.15);
    view.update(seconds);
  });

  return <primitive object={model} position={[0, 0, 0]} />;
}
