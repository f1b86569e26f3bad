import { sharedPath } from '../support/shared.js';
import { expect, test } from './fixtures.js';

const path = sharedPath('models/Knight.glb');

test('a glTF knight runs, blocks while running, chops, dies and sits', async ({ page }, info) => {
  test.skip(!path, 'The model is not here.');
  await page.route('**/character.glb', (route) => route.fulfill({ path }));
  await page.goto('/test/browser/pages/animator.html');
  await page.waitForFunction('window.shoot');
  const after = (frames, script = '') => page.evaluate(`${script}; shoot(${frames})`);

  const idle = await after(10);
  await after(30, "animator.setFloat('speed', 1)");
  const running = await after(10, "animator.setFloat('speed', 4)");
  const blocking = await after(24, "animator.setBool('block', true)");
  const raised = await after(24, "animator.setBool('block', false); animator.setTrigger('attack')");
  const struck = await after(16);
  const recovered = await after(60, "animator.setFloat('speed', 0)");
  await after(9, "animator.setTrigger('attack'); animator.update(0.1); animator.setBool('dead', true)");
  const dead = await after(200);
  const sitting = await after(30, "animator.setBool('dead', false); animator.crossFade('Sit', 0.2)");
  await page.locator('canvas').screenshot({ path: info.outputPath('poses.png') });

  expect([raised, struck, recovered, dead].map(({ state }) => state)).toEqual(['Attack', 'Attack', 'Move', 'Die']);
  expect(Math.abs(blocking.foot.z - running.foot.z)).toBeGreaterThan(0.3);
  expect(blocking.shield.z).toBeGreaterThan(idle.shield.z + 0.2);
  expect(raised.sword.y).toBeGreaterThan(struck.sword.y + 0.2);
  expect(recovered.head.y).toBeCloseTo(idle.head.y, 1);
  expect(dead.head.y).toBeLessThan(idle.head.y / 2);
  expect(sitting.head.y).toBeLessThan(idle.head.y - 0.2);
});
