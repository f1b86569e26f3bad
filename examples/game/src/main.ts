// The page: it loads the hero, draws the game, and shows the live chart.
import { mountPanel, type Panel } from 'framechart/inspect';
import { loadCharacter } from 'framechart/load';
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { startGame } from './game.js';
import moves from './moves.json';

const [canvas, help, chart] = ['canvas', '#help', '#chart'].map((name) => document.querySelector(name) as HTMLElement);
addEventListener('error', ({ message }) => Object.assign(help, { role: 'alert', textContent: message }));

const renderer = new WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;
const camera = new PerspectiveCamera(50);
const sun = new DirectionalLight(0xfff0d6, 2.4);
sun.position.set(-14, 24, -10);
sun.castShadow = true;
sun.shadow.normalBias = 0.04;
sun.shadow.mapSize.setScalar(2048);
Object.assign(sun.shadow.camera, { left: -20, right: 20, top: 20, bottom: -20 });
const scene = new Scene().add(sun, new HemisphereLight(0xd4e3ff, 0xa8957f, 1.8));
scene.background = new Color(0xbfdcec);

new ResizeObserver(() => {
  renderer.setDrawingBufferSize(canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2));
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
}).observe(canvas);

// For more clips, put their files in public/ and list them: loadCharacter('hero.glb', ['Roll.fbx']).
// Name a new attack or roll in moves.json too.
const { model, clips } = await loadCharacter('hero.glb');
const game = startGame({ model, clips, moves }, { scene, camera, canvas, draw: () => renderer.render(scene, camera) });
help.textContent = [...game.keys, ['P', 'chart']].map((pair) => pair.join(' ')).join(' · ');

let panel: Panel | undefined;
addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey }) => {
  if (code !== 'KeyP' || repeat || ctrlKey || metaKey) return;
  game.loop.paused = false;
  chart.hidden = !chart.hidden;
  if (chart.hidden) panel?.unmount();
  else panel = mountPanel(chart, game.hero, { loop: game.loop, theme: 'dark', labels: false });
});

// To try things in the browser's console, such as game.loop.timeScale = 0.2.
Object.assign(window, { game });
