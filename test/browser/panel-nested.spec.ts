import { expect, test } from './fixtures.js';
import { active, drawn, reason, setUpPanelPage } from './panel-page.js';

setUpPanelPage();

test('a StateMachine that gains a child is drawn nested, with the transitions that wait and on what', async ({
  page,
}) => {
  await page.setViewportSize({ width: 1200, height: 800 });
  await page.evaluate(() => {
    const machineOf = (name, states) => {
      const machine = new StateMachine({ name });
      for (const [key, options] of Object.entries(states)) machine.AddState(key, new FunctionState(), options);
      machine.SetStartState(Object.keys(states)[0]);
      return machine;
    };
    const flags = { isNear: true, hasLanded: false };
    const hasLanded = () => flags.hasLanded;
    const enemy = machineOf('enemy', { patrol: {}, dead: {} });
    enemy.Init();
    mountPanel(side, enemy);
    const fight = machineOf('fight', { windUp: { canExit: hasLanded }, strike: { ghost: true }, rest: {} });
    fight.AddTransition('windUp', 'strike', null);
    fight.AddTransition('strike', 'rest', null);
    fight.AddTransition('rest', 'windUp', null, { after: 1 });
    fight.AddExitTransition('rest');
    enemy.AddState('fight', fight, { needsExitTime: true, remember: true });
    enemy.AddTwoWayTransition('patrol', 'fight', new Condition(() => flags.isNear, 'near'));
    enemy.AddAnyTransition('dead', null, { trigger: 'slain', force: true });
    enemy.Update();
    flags.isNear = false;
    enemy.Update();
    Object.assign(window, { enemy, flags });
  });
  await drawn(page);
  await expect.poll(() => active(page)).toEqual(['fight.windUp']);
  await expect(reason(page, 'windUp → strike')).toContainText('held back, waiting for canExit [hasLanded] in windUp');
  await expect(reason(page, 'fight → patrol')).toContainText('held back, waiting for an exit transition in fight');
  await page.evaluate(() => {
    flags.hasLanded = true;
    enemy.Update();
    enemy.Update();
  });
  await expect.poll(() => active(page)).toEqual(['patrol']);
});
