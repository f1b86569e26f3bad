import { browserArguments, ensureBrowser } from '../../scripts/browser.js';
import { sharedPath } from '../support/shared.js';
import { expect, test } from './fixtures.js';

test.use({
  viewport: { width: 1160, height: 800 },
  launchOptions: { executablePath: ensureBrowser(), args: [...browserArguments, '--enable-unsafe-webgpu'] },
});

const RENDERERS = { webgl: 'WebGLRenderer', nodes: 'WebGPURenderer on WebGL', webgpu: 'WebGPURenderer' };

async function open(page, renderer = 'webgl') {
  await page.goto(`/test/browser/pages/animator-crowd.html?renderer=${renderer}`);
  await page.waitForFunction('window.rig');
  const native = await page.evaluate('rig.renderer.backend?.isWebGPUBackend === true');
  test.skip(renderer === 'webgpu' && !native, 'This browser has no WebGPU.');
}

function expectAlike(results, most = 0.01) {
  for (const [name, { covered, share }] of Object.entries(results)) {
    expect(covered, name).toBeGreaterThan(500);
    expect(share, name).toBeLessThan(most);
  }
}

/** Runs in the page. It takes one character through all that a controller can do to a pose. */
async function tour({ url, names: [idle, run, attack, block, hit, die], upper }) {
  const { twins, load, ownKnight, compare, picture } = window.rig;
  const move = {
    type: '1d',
    parameter: 'speed',
    children: [
      { clip: idle, at: 0 },
      { clip: run, at: 1 },
    ],
  };
  const { add, crowd, ...pair } = twins(url ? await load(url) : ownKnight(), {
    version: 1,
    parameters: { speed: { type: 'float' }, attack: { type: 'trigger' } },
    layers: [
      {
        name: 'Base',
        states: [
          { name: 'Move', blend: move, transitions: [{ to: 'Attack', when: [['attack']], duration: 0.2 }] },
          { name: 'Attack', clip: attack, loop: false },
          { name: 'Die', clip: die, loop: false },
          { name: 'Mirrored', clip: attack, mirror: true, range: [0.1, 0.5], speed: -1 },
        ],
      },
      { name: 'Arms', weight: 0, mask: [upper], states: [{ name: 'Block', clip: block }] },
      { name: 'Flinch', weight: 0, blending: 'additive', states: [{ name: 'Hit', clip: hit }] },
    ],
  });
  const { both } = add();
  const results = {};
  const after = async (name, frames, call = () => {}) => {
    both(call);
    pair.run(frames);
    results[name] = await pair.compare();
  };
  await after('a blend', 23, (each) => each.setFloat('speed', 0.5));
  const blended = await picture(crowd.object);
  await after('a fade', 7, (each) => each.setTrigger('attack'));
  await after('a one-shot', 20);
  const control = await compare(blended, await picture(crowd.object));
  await after('its last pose', 120);
  await after('a fade between unlike poses', 20, (each) => each.crossFade('Die', 0.6, { time: 1 }));
  await after('an interrupted fade', 9, (each) => each.crossFade('Move', 0.4));
  await after('a masked layer', 30, (each) => each.setLayerWeight('Arms', 0.8));
  await after('an additive layer', 5, (each) => each.setLayerWeight('Flinch', 0.7));
  await after('a mirrored range, backward', 40, (each) => each.play('Mirrored'));
  return { results, control };
}

for (const [renderer, title] of Object.entries(RENDERERS)) {
  test(`with ${title}, a member looks as an Animator with the same calls`, async ({ page }, info) => {
    await open(page, renderer);
    const names = ['Idle', 'Run', 'Attack1', 'Defend', 'Hit', 'Die'];
    const { results, control } = await page.evaluate(tour, { names, upper: 'spine' });
    await page.screenshot({ path: info.outputPath('poses.png') });
    expectAlike(results);
    expect(control.share, 'two poses that differ are told apart').toBeGreaterThan(0.3);
  });

  test(`with ${title}, members have their own places, props, colours, shadows and fog`, async ({ page }, info) => {
    await open(page, renderer);
    const { results, draws } = await page.evaluate(async () => {
      const { THREE, nodes, twins, ownKnight, scene, sun, ground, camera, picture } = window.rig;
      const knight = ownKnight();
      const torch = knight.model.getObjectByName('torch');
      torch.castShadow = true;
      if (nodes) torch.material = new nodes.MeshStandardNodeMaterial({ colorNode: nodes.TSL.color(0x00ff88) });
      ground.visible = sun.castShadow = true;
      scene.fog = new THREE.Fog(0x203040, 5, 14);
      camera.position.set(0, 4, 7);
      camera.lookAt(0, 1, 0);
      const { add, crowd, ...pair } = twins(knight, undefined, { props: ['torch'] });
      const all = ['Run', 'Defend', 'Skill'].map((state, i) => {
        const { member, copy, both } = add();
        both((each) => each.play(state));
        member.position.set(i * 1.6 - 1.6, 0, -i);
        member.quaternion.setFromAxisAngle(copy.up, i);
        member.scale.set(1, 1 + i * 0.2, 1 - i * 0.2);
        member.color.setRGB(1, 1 - i * 0.4, 0.6);
        copy.traverse((node) => {
          if (!node.isMesh) return;
          node.material = node.material.clone();
          if (node.material.colorNode)
            node.material.colorNode = node.material.colorNode.mul(nodes.TSL.color(member.color));
          else node.material.color.multiply(member.color);
        });
        return { member, copy };
      });
      all[1].member.showProp('torch', false);
      all[1].copy.getObjectByName('torch').visible = false;
      const results = {};
      pair.run(20);
      results['three members'] = await pair.compare();
      pair.run(1);
      const few = (await picture(crowd.object)).draws;

      const extras = Array.from({ length: 40 }, () => crowd.add());
      pair.run(1);
      const many = (await picture(crowd.object)).draws;
      for (const extra of extras) crowd.remove(extra);

      for (const { member, copy } of all.slice(1)) member.visible = copy.visible = false;
      all[0].member.position.set(3.6, 9, 4.8);
      sun.position.set(6, 15, 8);
      pair.run(1);
      results['the shadow of one who is out of view'] = await pair.compare();
      return { results, draws: [few, many] };
    });
    await page.screenshot({ path: info.outputPath('crowd.png') });
    expectAlike(results, 0.03);
    // Two meshes in the picture and in the shadow map, the two steps of posing, and the ground.
    expect(draws).toEqual([7, 7]);
  });
}

test('a glTF knight, with his textures and weapons, looks as an Animator with the same calls', async ({
  page,
}, info) => {
  const path = sharedPath('models/Knight.glb');
  test.skip(!path, 'The model is not here.');
  await page.route('**/character.glb', (route) => route.fulfill({ path }));
  await open(page);
  const names = ['Idle', 'Running_A', '1H_Melee_Attack_Chop', 'Blocking', 'Hit_A', 'Death_A'];
  const { results } = await page.evaluate(tour, { url: '/character.glb', names, upper: 'chest' });
  await page.screenshot({ path: info.outputPath('poses.png') });
  expectAlike(results);
});

test('a crowd draws again after its context is lost and restored, even with no update', async ({ page }) => {
  await open(page);
  const result = await page.evaluate(async () => {
    const { twins, ownKnight, renderer, picture, compare } = window.rig;
    const { add, crowd, run } = twins(ownKnight());
    add();
    run(10);
    const before = await picture(crowd.object);
    const next = (type) => new Promise((done) => renderer.domElement.addEventListener(type, () => setTimeout(done)));
    const lose = renderer.getContext().getExtension('WEBGL_lose_context');
    lose.loseContext();
    // The renderer has yet to hear of it.
    crowd.update(0);
    renderer.render(crowd.object, window.rig.camera);
    await next('webglcontextlost');
    lose.restoreContext();
    await next('webglcontextrestored');
    return compare(before, await picture(crowd.object));
  });
  expectAlike({ result }, 1e-9);
});

test('the materials stay live, point lights get shadows, and dispose frees all that the crowd made', async ({
  page,
}) => {
  await open(page);
  const { results, memory } = await page.evaluate(async () => {
    const { THREE, twins, ownKnight, renderer, scene, ground, picture } = window.rig;
    const lamp = new THREE.PointLight(0xffffff, 60);
    lamp.position.set(-2, 3, 1);
    lamp.shadow.mapSize.setScalar(128);
    lamp.castShadow = ground.visible = true;
    scene.add(lamp);
    const knight = ownKnight();
    const { add, crowd, ...pair } = twins(knight);
    const { copy } = add();
    await picture(copy);
    const used = () => ({ ...renderer.info.memory, programs: renderer.info.programs.length });
    const before = used();
    pair.run(5);
    const results = { lamp: await pair.compare() };
    knight.model.mesh.material.color.set(0xff0000);
    results.repainted = await pair.compare();
    const during = used();
    crowd.dispose();
    return { results, memory: { before, during, after: used() } };
  });
  expectAlike(results);
  expect(memory.during.textures).toBeGreaterThan(memory.before.textures);
  expect(memory.after).toEqual(memory.before);
});

for (const [renderer, title] of Object.entries(RENDERERS)) {
  test(`a material that has faded in shows its new map and side, in its shadow too, with ${title}`, async ({
    page,
  }) => {
    await open(page, renderer);
    const results = await page.evaluate(async () => {
      const { THREE, twins, scene, ground } = window.rig;
      scene.getObjectByProperty('isDirectionalLight', true).castShadow = ground.visible = true;
      const material = new THREE.MeshBasicMaterial({
        side: THREE.DoubleSide,
        transparent: true,
        opacity: 0.5,
        alphaTest: 0.1,
      });
      const box = Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), material), { name: 'box', castShadow: true });
      box.position.y = 1;
      const still = new THREE.VectorKeyframeTrack('box.position', [0], [0, 1, 0]);
      const pair = twins({ model: new THREE.Group().add(box), clips: [new THREE.AnimationClip('Idle', 1, [still])] });
      pair.add();
      pair.run(1);
      const fading = await pair.compare();
      const map = new THREE.DataTexture(Uint8Array.of(255, 0, 0, 255, 0, 0, 0, 0), 2, 1);
      map.needsUpdate = true;
      Object.assign(material, { transparent: false, opacity: 1, map, needsUpdate: true });
      const mapped = await pair.compare();
      Object.assign(material, { side: THREE.FrontSide, needsUpdate: true });
      return { fading, mapped, oneSided: await pair.compare() };
    });
    expectAlike(results);
  });
}

test('a GPU whose textures are too small gets a clear error, and the crowd stays as it was', async ({ page }) => {
  await open(page);
  const { errors, warnings, size, again } = await page.evaluate(async () => {
    const { AnimatorCrowd, ownKnight, renderer, picture, compare } = window.rig;
    const { model, clips } = ownKnight();
    const warnings = [];
    const crowd = new AnimatorCrowd(model, [clips[2]], undefined, { onWarning: (text) => warnings.push(text) });
    const errors = [];
    const attempt = (work) => {
      try {
        work();
      } catch ({ code, message }) {
        errors.push(`${code} ${message}`);
      }
    };
    crowd.add();
    crowd.update(0.1);
    const before = await picture(crowd.object);
    const extras = Array.from({ length: 99 }, () => crowd.add());
    renderer.capabilities.maxTextureSize = 64;
    crowd.update(0);
    await picture(crowd.object);
    attempt(() => crowd.update(0.1));
    attempt(() => crowd.add());
    const { size } = crowd;
    for (const extra of extras) crowd.remove(extra);
    crowd.update(0);
    return { errors, warnings, size, again: await compare(before, await picture(crowd.object)) };
  });
  expect(errors).toEqual([
    expect.stringMatching(/^LIMIT_EXCEEDED .*100 members need a texture size of 128, and the limit is 64/),
    expect.stringMatching(/^LIMIT_EXCEEDED .*101 members need .* Share them among several crowds\.$/),
  ]);
  expect([warnings.length, size]).toEqual([1, 100]);
  expectAlike({ again }, 1e-9);
});

test('after its device is lost, a crowd is drawn by a new WebGPURenderer', async ({ page }) => {
  await open(page, 'webgpu');
  const result = await page.evaluate(async () => {
    const { twins, ownKnight, picture, compare, renew } = window.rig;
    const { add, crowd, run } = twins(ownKnight());
    add();
    run(10);
    const before = await picture(crowd.object);
    await renew();
    return compare(before, await picture(crowd.object));
  });
  expectAlike({ result }, 1e-9);
});

test('a crowd for the other renderer says which to import', async ({ page }) => {
  await open(page, 'nodes');
  const warnings = await page.evaluate(async () => {
    const { WebGLCrowd, ownKnight, picture } = window.rig;
    const { model, clips } = ownKnight();
    const warnings = [];
    const crowd = new WebGLCrowd(model, clips, undefined, { onWarning: (text) => warnings.push(text) });
    crowd.add();
    crowd.update();
    await picture(crowd.object);
    return warnings;
  });
  expect(warnings).toEqual([expect.stringContaining('import AnimatorCrowd from "framechart/webgpu"')]);
});
