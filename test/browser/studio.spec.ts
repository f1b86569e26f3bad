import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { errorsIn, jsonOf } from '../glb/validate.js';
import { bvh, fbx } from '../load/writers.js';
import { sharedPath } from '../support/shared.js';
import { person, truthOf } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { ogreProject } from '../unity/ogre-project.js';
import { expect, test } from './fixtures.js';
import { chosenJoint, cutOff, difference, drop, frames, openStudio, picture, reload, rowsOf } from './studio-page.js';

const OWN = 'test/fixtures/studio';
const GUARD = 'test/fixtures/unity/Guard.controller';
const CLIPS = readdirSync('test/fixtures/unity/Clips').map((name) => `test/fixtures/unity/Clips/${name}`);

test.use({ viewport: { width: 1040, height: 560 }, deviceScaleFactor: 0.5 });
test.beforeEach(({ page }) => openStudio(page));

const press = (page, name) => page.locator('.studio-side').getByRole('button', { name, exact: true }).click();
const tab = (page, name) => page.getByRole('tab', { name }).click();
const problem = (page) => page.getByTestId('studio-problem');

async function downloaded(page, button = 'Download JSON') {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

test('the knight runs a starter, then a Unity controller whose clips can be corrected and downloaded, at 320 px too', async ({
  page,
}) => {
  await expect(page.locator('[data-state$="Combo"]')).toBeVisible();
  await press(page, 'attack');
  expect(await frames(page, 1)).toBe('Attack');

  await page.locator('input[type=file]').setInputFiles(GUARD);
  await expect(page.getByTestId('studio-controller')).toHaveText('Guard.controller');
  await tab(page, 'Warnings');
  await page.getByText('is named after its state').click();
  await expect(page.getByRole('tabpanel')).toContainText('the clip "Slash" is named after its state');
  // Side files that come later complete the controller that is already there.
  await drop(page, ...CLIPS);
  await expect(page.getByRole('tabpanel').getByRole('listitem')).toHaveText([/"Combat\/Slash": a script/]);
  await page.locator('[data-state="Combat"]').dblclick();
  await expect(page.locator('[data-state="Thrust"]')).toBeVisible();

  await tab(page, 'Controls');
  await press(page, 'Attack');
  expect(await frames(page, 1)).toBe('Combat / Slash');
  await expect(page.getByTestId('studio-event')).toContainText('from Slash');
  await press(page, 'Dead');
  expect(await frames(page, 6)).toBe('倒下');
  const lying = await picture(page);

  await tab(page, 'Clips');
  await page.getByLabel('Clip for Die').selectOption({ label: 'Idle' });
  expect(await frames(page, 2)).toBe('倒下');
  expect(difference(lying, await picture(page))).toBeGreaterThan(50);
  const { name, text } = await downloaded(page);
  expect(name).toBe('Guard.controller.json');
  expect(JSON.parse(text).layers[0].states[1]).toMatchObject({ name: '倒下', clip: 'Idle' });

  await drop(page, ['again.json', `\uFEFF${text}`]);
  await expect(page.getByTestId('studio-controller')).toHaveText('again.json');
  await tab(page, 'Controls');
  await page.getByLabel('Fade to a state').selectOption({ label: 'Combat / Thrust' });
  expect(await frames(page, 1)).toBe('Combat / Thrust');

  await page.setViewportSize({ width: 320, height: 560 });
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByLabel('Search').fill('Slash');
  expect(await cutOff(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Export…' }).click();
  expect(await cutOff(page)).toEqual([]);
});

test("an override controller plays its .anim clip on the model, and an FBX's cuts can be turned off", async ({
  page,
}) => {
  const standing = await picture(page);
  await drop(page, ...ogreProject('hips'));
  await expect(problem(page)).toBeHidden();
  await expect(page.getByTestId('studio-controller')).toHaveText('Ogre.overrideController');
  expect(await frames(page, 1)).toBe('A');
  expect(difference(standing, await picture(page))).toBeGreaterThan(100);

  await tab(page, 'Clips');
  await expect(page.getByLabel('Clip for Hover').locator(':checked')).toHaveText('Hover');
  const { name, text } = await downloaded(page, 'Download .anim clips');
  expect([name, JSON.parse(text)[0].tracks[0].name]).toEqual(['Ogre.clips.json', 'hips.position']);
  await expect(page.getByLabel('Cut whole takes as Unity does')).toBeChecked();
  await page.getByLabel('Cut whole takes as Unity does').uncheck();
  await expect(page.getByLabel('Clip for Stride')).toBeVisible();
  await page.getByLabel('Cut whole takes as Unity does').check();
  await expect(page.getByLabel('Clip for Stride')).toHaveCount(0);
  const { layers } = JSON.parse((await downloaded(page)).text);
  expect(layers[0].states[1]).toMatchObject({ clip: 'Run', range: [0.25, 0.5] });

  await drop(page, ['ansi.json', Buffer.from('{ "version": 1, "layers": [{ "name": "Épée" }] }', 'latin1')]);
  await expect(problem(page)).toHaveText(/ansi.json was not opened: it is not UTF-8 text/);
});

test("the export is a valid GLB, with an FBX's texture or a glTF file's own compression", async ({ page }) => {
  const exported = async (...files) => {
    await drop(page, ...files);
    await page.getByRole('button', { name: 'Export…' }).click();
    const download = page.waitForEvent('download', (file) => file.suggestedFilename().endsWith('.glb'));
    await page.getByRole('button', { name: 'Download both' }).click();
    const bytes = readFileSync(await (await download).path());
    await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
    expect(await errorsIn(bytes)).toEqual([]);
    expect(jsonOf(bytes).nodes.filter(({ mesh }) => mesh !== undefined)).not.toEqual([]);
    return jsonOf(bytes);
  };
  const rig = person('Mixamo');
  const hero = await exported([
    'Idle.fbx',
    fbx(rig, exercise(rig), { meshes: ['Body'], texture: 'a.png', embed: true }),
  ]);
  expect(hero).toMatchObject({ images: [{ mimeType: 'image/png' }], animations: [{ name: 'Idle' }] });
  expect((await exported(`${OWN}/puppet.draco.glb`)).extensionsRequired).toContain('KHR_draco_mesh_compression');
});

test('Draco, meshopt and a .gltf with side files are decoded, drawn and driven', async ({ page }) => {
  const models = [
    ['g', 'puppet.draco.glb'],
    ['r', 'puppet.meshopt.glb'],
    ['rb', 'puppet.gltf', 'puppet.bin', 'puppet skin.png'],
  ];
  for (const [colour, ...names] of models) {
    expect(await drop(page, ...names.map((name) => `${OWN}/${name}`))).toContain(`Loading ${names[0]}…`);
    await expect(page.getByTestId('studio-model')).toHaveText(names[0]);
    const standing = rowsOf(await picture(page), colour);
    expect(standing.length).toBeGreaterThan(100);
    await press(page, 'dead');
    expect(await frames(page, 5)).toBe('Die');
    expect(Math.min(...rowsOf(await picture(page), colour))).toBeGreaterThan(Math.min(...standing) + 10);
  }
  await press(page, 'dead');
  await frames(page, 2);
  await press(page, '<b>Bow</b>');
  expect(await frames(page, 1)).toBe('<b>Bow</b>');
  await tab(page, 'Meshes');
  await page.getByRole('tabpanel').getByLabel('Body', { exact: true }).uncheck();
  expect(rowsOf(await picture(page), 'rb')).toEqual([]);
});

test('a bad file is explained and leaves the last good ones, and nothing that a model names is fetched', async ({
  page,
  baseURL,
  problems,
}) => {
  await drop(page, `${OWN}/puppet.draco.glb`, GUARD);
  const gltf = readFileSync(`${OWN}/puppet.gltf`, 'utf8');
  const draco = readFileSync(`${OWN}/puppet.draco.glb`);
  // This same server under another name is another origin.
  const elsewhere = baseURL.replace('127.0.0.1', 'localhost');
  const requests = [];
  page.on('request', (request) => request.url().includes('puppet') && requests.push(request.url()));
  const bad = [
    ['cut.glb', draco.subarray(0, 2000), /cut\.glb was not opened: it is cut short/],
    ['noise.glb', Buffer.from(draco).fill(255, draco.length - 700, draco.length), /damaged/],
    ['text.glb', 'hello', /not a GLB, glTF, VRM, FBX or BVH file/],
    ['alone.gltf', gltf, /needs "puppet.bin"/],
    ['remote.gltf', gltf.replace('puppet.bin', `${elsewhere}/puppet.bin`), /nothing is downloaded/],
    ['deep.gltf', `{"extras":${'['.repeat(2000)}`, /more than 1,000 levels of nesting/],
    ['deep.json', '['.repeat(200), /it has more than 128 levels of nesting/],
    ['broken.json', '{', /not valid JSON/],
    ['wrong.json', '{ "version": 1, "layers": [{ "name": "L", "initial": "Nowhere" }] }', /no state "Nowhere"/],
    ['lfs.controller', 'version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
    ['hero.blend', 'BLENDER', /Export it as \.glb/],
  ];
  for (const [name, contents, message] of bad) {
    await drop(page, [name, contents]);
    await expect(problem(page)).toHaveText(message);
  }
  // three.js logs the damaged Draco mesh itself.
  expect(problems.splice(0)).toEqual([expect.stringContaining('DRACOLoader: Decoding failed')]);
  await expect(page.getByTestId('studio-model')).toHaveText('puppet.draco.glb');
  await expect(page.getByTestId('studio-controller')).toHaveText('Guard.controller');
  expect(rowsOf(await picture(page), 'g').length).toBeGreaterThan(100);
  await press(page, 'Dead');
  expect(await frames(page, 1)).toBe('倒下');

  await drop(page, ['far.gltf', gltf.replace('puppet skin.png', `${elsewhere}/puppet.png`)], `${OWN}/puppet.bin`);
  await expect(problem(page)).toBeHidden();
  await tab(page, 'Warnings');
  await expect(page.getByRole('tabpanel')).toContainText('puppet.png" was not found with the model');
  await expect(page.getByRole('tabpanel')).not.toContainText('could not be decoded');
  expect(requests).toEqual([]);
});

test("an FBX model's joint is picked in the picture, and the clip file of another rig is retargeted", async ({
  page,
}) => {
  // The mesh is a triangle at the left hand, so the picture shows the fingers.
  await drop(page, ['still.fbx', fbx(person('Mixamo'), undefined, { meshes: ['Body'] })]);
  await tab(page, 'Bones');
  // A search by role is slow among the menus' thousands of options.
  await page.locator('[title=leftMiddleIntermediate]').click();
  const knuckle = await chosenJoint(page);
  await page.locator('[title=leftMiddleProximal]').click();
  // The mask borrows the picture while it has the pointer.
  await page.locator('[aria-label=Mask] h3').hover();
  await page.mouse.move(...knuckle);
  await frames(page, 2);
  await expect(page.getByTestId('studio-joint')).toHaveText('mixamorig1LeftHandMiddle2');
  await page.mouse.click(...knuckle);
  await expect(page.locator('[title=leftMiddleProximal] + select :checked')).toHaveText('mixamorig1LeftHandMiddle2');
  await expect(page.locator('[title^="Undo Edit bone map"]')).toBeEnabled();
  await expect(page.locator('.studio-busy')).toBeHidden();
  await expect(problem(page)).toBeHidden();
  await tab(page, 'Controls');

  const actor = person('CMU');
  await drop(
    page,
    ['Walk.bvh', bvh(truthOf(actor).hips, exercise(actor))],
    ['hero.fbx', fbx(person('Mixamo'), undefined, { meshes: ['Body'] })],
  );
  await expect(page.getByTestId('studio-model')).toHaveText('hero.fbx');
  await tab(page, 'Warnings');
  await expect(page.getByRole('tabpanel')).toContainText('Walk.bvh: the clip "Walk" is retargeted');
});

test.describe('with a touch screen', () => {
  test.use({ hasTouch: true });

  test('a state is dragged into a sub-machine by mouse or by finger, and out again', async ({ page, context }) => {
    const box = (name) => page.locator(`[data-state="${name}"]`);
    const centre = async (locator) => {
      const { x, y, width, height } = await locator.boundingBox();
      return { x: x + width / 2, y: y + height / 2 };
    };
    const drag = async (name, target) => {
      const [from, to] = [await centre(box(name)), await centre(target)];
      await page.mouse.move(from.x, from.y);
      await page.mouse.down();
      await page.mouse.move(to.x, to.y, { steps: 3 });
      await expect(target).toHaveAttribute('data-taking');
      await page.mouse.up();
      await expect(box(name)).toHaveCount(0);
    };
    await page.getByLabel('Add a sub-machine').click();
    await drag('Attack', box('Sub-Machine'));

    const session = await context.newCDPSession(page);
    const [from, to] = [await centre(box('Hit')), await centre(box('Sub-Machine'))];
    for (const [type, ...touchPoints] of [
      ['touchStart', from],
      ['touchMove', { ...from, x: from.x - 30 }],
      ['touchMove', to],
      ['touchEnd'],
    ])
      await session.send('Input.dispatchTouchEvent', { type, touchPoints });
    await expect(box('Sub-Machine')).toContainText('2 inside');
    await press(page, 'attack');
    expect(await frames(page, 1)).toBe('Sub-Machine / Attack');

    await box('Sub-Machine').dblclick();
    await expect(page.locator('[data-state]')).toHaveText([/^Attack/, /^Hit/]);
    await drag('Hit', page.locator('[data-box=parent]'));
    expect(await frames(page, 4)).toBe('Move');
    await press(page, 'hit');
    expect(await frames(page, 1)).toBe('Hit');
  });
});

test('a dropped folder is searched, and a large controller is imported in a worker with progress shown', async ({
  page,
  context,
}) => {
  const session = await context.newCDPSession(page);
  const data = { items: [], files: [resolve('test/fixtures/unity')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 450, y: 300, data });
  await expect(page.getByTestId('studio-controller')).toHaveText('Guard.controller');
  await expect(page.getByRole('tab', { name: 'Warnings' })).toHaveText('Warnings1');

  const padded = `${readFileSync(GUARD, 'utf8')}--- !u!114 &5\nMonoBehaviour:\n  data: ${'0'.repeat(2 ** 20)}\n`;
  const [shown] = await Promise.all([drop(page, ['Large.controller', padded]), page.waitForEvent('worker')]);
  expect(shown).toContain('Importing Large.controller…');
  await expect(page.getByTestId('studio-controller')).toHaveText('Large.controller');
});

test('a model can be played in the Arena, and is still in the Studio after the knight is back', async ({ page }) => {
  await drop(page, `${OWN}/puppet.draco.glb`);
  await press(page, 'Play in the Arena');
  await expect(page.locator('[data-view=arena]')).toContainText('puppet');
  await page.getByRole('button', { name: 'Back to the knight' }).click();
  await expect(page.locator('.arena-name strong')).toHaveText('Knight');
  await expect(page.locator('.arena-hero button')).toHaveCount(0);
  await page.getByRole('link', { name: 'Studio', exact: true }).click();
  await expect(page.getByTestId('studio-model')).toHaveText('puppet.draco.glb');
  expect(rowsOf(await picture(page), 'g').length).toBeGreaterThan(100);
  await press(page, 'Reset');
  expect(rowsOf(await picture(page), 'g')).toEqual([]);
});

test('two KayKit characters are dropped and driven by their starters', async ({ page }) => {
  const folder = sharedPath('models');
  test.skip(!folder);
  for (const name of ['Barbarian.meshopt.glb', 'Knight.glb']) {
    await drop(page, `${folder}/${name}`);
    await expect(page.getByTestId('studio-model')).toHaveText(name);
    const { layers } = JSON.parse((await downloaded(page)).text);
    expect(layers[0].states[0].blend.children.map(({ clip }) => clip)).toEqual(['Idle', 'Walking_A', 'Running_A']);
    const idle = await picture(page);
    await page.getByRole('slider', { name: 'speed' }).fill('5');
    expect(await frames(page, 2)).toBe('Move');
    expect(difference(idle, await picture(page))).toBeGreaterThan(100);
    await press(page, 'attack');
    expect(await frames(page, 2)).toBe('Attack');
    await press(page, 'dead');
    expect(await frames(page, 3)).toBe('Die');
    expect(difference(idle, await picture(page))).toBeGreaterThan(150);
  }
  await tab(page, 'Meshes');
  const armed = await picture(page);
  await press(page, 'One item in each hand');
  await expect(page.getByRole('tabpanel').getByRole('checkbox', { checked: false })).toHaveCount(5);
  expect(difference(armed, await picture(page))).toBeGreaterThan(5);
});

test('each dropped file that is not used is named, and a side file that changes on disk blocks no later import', async ({
  page,
}, info) => {
  await drop(
    page,
    `${OWN}/puppet.draco.glb`,
    GUARD,
    ['notes.txt', 'a'],
    ['hero.blend', 'b'],
    ['other.json', '{}'],
    ['bad.bvh', 'c'],
  );
  await expect(page.getByTestId('studio-model')).toHaveText('puppet.draco.glb');
  for (const name of ['notes.txt', 'hero.blend', 'other.json', 'bad.bvh'])
    await expect(problem(page)).toContainText(`${name} was not used`);

  const folder = info.outputPath('Clips');
  cpSync('test/fixtures/unity/Clips', folder, { recursive: true });
  const paths = readdirSync(folder).map((name) => `${folder}/${name}`);
  await page.locator('input[type=file]').setInputFiles(paths);
  await tab(page, 'Clips');
  await page.getByLabel('Clip for Attack1').selectOption({ label: 'No match' });
  for (const path of paths) appendFileSync(path, '\n');
  await drop(page, GUARD);
  await expect(problem(page)).toBeHidden();
  await reload(page);
  await expect(page.getByTestId('studio-model')).toHaveText('puppet.draco.glb');
  await tab(page, 'Clips');
  await expect(page.getByLabel('Clip for Attack1').locator(':checked')).toHaveText('No match');
});

test('gait trees, windows, inertial fades and root motion are shown, and edits to other things keep them', async ({
  page,
}, info) => {
  const float = { type: 'float' };
  const children = [{ clip: 'Idle' }, { clip: 'Run', at: 4, cycleOffset: 0 }];
  const strafe = { type: 'gait', parameters: ['x', 'z'], children: [{ clip: 'Idle' }, { clip: 'Walk', at: [0, 1] }] };
  const states = [
    {
      name: 'Move',
      rootMotion: false,
      blend: { type: 'gait', parameter: 'speed', events: 'all', children },
      transitions: [{ to: 'Slash', when: [['go']], duration: 0.2, inertial: true }],
    },
    {
      name: 'Slash',
      clip: 'Attack1',
      events: [{ at: 0.8, until: 0.1, name: 'blade' }],
      transitions: [{ to: 'Strafe', exitTime: 1 }],
    },
    { name: 'Strafe', tag: 'terminal', blend: strafe },
  ];
  const parameters = { speed: float, x: float, z: float, go: { type: 'trigger' } };
  const controller = { version: 1, parameters, layers: [{ name: 'Base', states }] };
  const field = (name) => page.getByLabel(name, { exact: true });
  const chosen = (name) => field(name).locator(':checked');
  const select = (name) => page.locator(`[data-state="${name}"]`).click();
  const type = async (name, text) => {
    await field(name).fill(text);
    await field(name).press('Enter');
  };
  await drop(page, ['gait.json', JSON.stringify(controller)]);
  await expect(field('speed')).toHaveAttribute('max', '6');
  await expect(field('x')).toHaveAttribute('min', '-6');
  await press(page, 'go');
  expect([await frames(page, 1), await frames(page, 8)]).toEqual(['Slash', 'Strafe']);

  await select('Strafe');
  await expect(chosen('Blend Z by')).toHaveText('z');
  await expect(field('Z of Walk')).toHaveValue('1');
  await select('Move');
  await expect(chosen('Blend type')).toHaveText('Gait');
  await expect(chosen('Events')).toHaveText("Every child's");
  await expect(field('Speed of Run')).toHaveValue('4');
  await expect(field('Speed of Idle')).toHaveAttribute('placeholder', '0');
  await type('Speed of Idle', '0');
  await type('Speed of Idle', '');
  await expect(field('Root motion')).not.toBeChecked();
  await page.screenshot({ path: info.outputPath('gait.png') });
  await type('Tag', 'moving');
  await page.getByRole('button', { name: /→ Slash/ }).click();
  await expect(field('Inertial')).toBeChecked();
  await type('Duration', '0.3');
  await select('Slash');
  await expect(page.locator('.studio-track .window')).toHaveCount(2);
  await type("Event's time, from 0 to 1", '0.9');
  await page.screenshot({ path: info.outputPath('window.png') });

  states[0].tag = 'moving';
  states[0].transitions[0].duration = 0.3;
  Object.assign(states[1].events[0], { at: 0.9, until: 0.2 });
  expect(JSON.parse((await downloaded(page)).text)).toEqual(controller);
});
