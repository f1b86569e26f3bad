import { FrameLoop } from 'framechart';
import { type ReactNode, useEffect, useRef } from 'react';
import { useLive, useStudio } from '../context.js';
import { Button, Menu } from '../fields.js';
import type { Prop } from './held-prop.js';
import type { Player } from './player.js';
import { createViewport } from './viewport.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2].map((speed) => [speed, `${speed}×`] as const);
const PROPS: [Prop | undefined, string][] = [
  [undefined, 'No prop'],
  [{ shape: 'sword', hand: 'rightHand' }, 'Sword, right hand'],
  [{ shape: 'sword', hand: 'leftHand' }, 'Sword, left hand'],
  [{ shape: 'pistol', hand: 'rightHand' }, 'Pistol, right hand'],
  [{ shape: 'pistol', hand: 'leftHand' }, 'Pistol, left hand'],
];

/** The character, playing, with what it is doing and the buttons that hold it still. */
export function Preview({ isDark }: { isDark: boolean }): ReactNode {
  const { editor, player } = useStudio();
  const stage = useRef<HTMLDivElement>(null);
  const dark = useRef(isDark);
  dark.current = isDark;
  useEffect(() => {
    const viewport = createViewport(stage.current as HTMLElement, player);
    const loop = new FrameLoop({
      update: (deltaTime) => player.frame(deltaTime),
      render: () => viewport?.render(editor.character, dark.current),
    });
    loop.start();
    return () => {
      loop.stop();
      viewport?.dispose();
    };
  }, [editor, player]);
  const state = useLive(({ animator, audition }) => {
    if (audition) return `Holding ${audition.clip.name}`;
    return (animator?.controller.layers.length && animator.current(0).path.join(' / ')) || 'No state';
  });
  const event = useLive(({ lastEvent }) => lastEvent);
  const pointed = useLive((live) => live.pointed);
  const ground = useLive(({ treadmill, audition }) => (audition ? undefined : treadmill.speed?.toFixed(2)));
  const windows = useLive(({ openWindows }) => openWindows.join(', '));
  const set = (settings: Partial<Pick<Player, 'paused' | 'speed' | 'plantsFeet' | 'prop'>>): void => {
    Object.assign(player, settings);
    editor.changed();
  };
  return (
    <section className="studio-preview" aria-label="Preview">
      <div ref={stage} className="studio-stage" />
      <div className="studio-hud">
        <b data-testid="studio-state">{state}</b>
        {Number(ground) > 0 && <small data-testid="studio-ground">ground at {ground} a second</small>}
        {windows && <small data-testid="studio-windows">during {windows}</small>}
        {event && <small data-testid="studio-event">{event}</small>}
        {pointed && <b data-testid="studio-joint">{pointed}</b>}
      </div>
      {player.isHumanoid && (
        <div className="studio-extras">
          <Button
            aria-pressed={player.plantsFeet}
            title="Pins each foot while it is down"
            onClick={() => set({ plantsFeet: !player.plantsFeet })}
          >
            Plant feet
          </Button>
          <Menu bare label="Prop" value={player.prop} options={PROPS} onChange={(prop) => set({ prop })} />
        </div>
      )}
      <div className="studio-row studio-transport">
        <Button aria-pressed={player.paused} onClick={() => set({ paused: !player.paused })}>
          Pause
        </Button>
        {player.paused && <Button onClick={() => player.step()}>Step</Button>}
        <Button title="Start again from the default states and values" onClick={() => player.restart()}>
          Restart
        </Button>
        <Menu bare label="Preview speed" value={player.speed} options={SPEEDS} onChange={(speed) => set({ speed })} />
      </div>
    </section>
  );
}
