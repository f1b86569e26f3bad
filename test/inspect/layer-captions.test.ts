import { toMermaid, toSvg } from 'framechart/inspect';
import { expect, test } from 'vitest';

test("a controller's diagrams show gait trees, windows, inertial fades and root motion", async () => {
  const transitions = [{ to: 'Slash', exitTime: 1, duration: 0.2, inertial: true }];
  const states = [
    { name: 'Move', rootMotion: false, blend: { type: 'gait', parameter: 'v', children: [] }, transitions },
    { name: 'Slash', clip: 'Cut', events: [{ at: 0.3, until: 0.6, name: 'blade' }] },
  ];
  const controller = { version: 1, parameters: { v: { type: 'float' } }, layers: [{ name: 'Base', states }] };
  for (const drawn of [await toSvg(controller), toMermaid(controller)]) {
    const text = drawn.replace(/<style>.*?<\/style>|<[^>]*>/gs, ' ').replace(/\s+/g, ' ');
    for (const part of ['gait by v (no root motion)', 'Cut (window blade)', 'fade 0.2 s (inertial)'])
      expect(text).toContain(part);
  }
});
