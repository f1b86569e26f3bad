import { advance, Canvas, flushSync } from '@react-three/fiber';
import { FrameLoop } from 'framechart';
import { useCharacter } from 'framechart/react';
import { Profiler, StrictMode, Suspense, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { DataTexture, MeshBasicMaterial } from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { Knight } from '../../../examples/react-three-fiber.js';
import { createKnight, knightClips } from '../../../src/demo/knight/index.js';

// The demo's own knight, as a file. A texture, and a material that glTF can hold, give the GPU more to leak.
const knight = createKnight();
const map = new DataTexture(new Uint8Array(16).fill(255), 2, 2);
knight.mesh.material = new MeshBasicMaterial({ vertexColors: true, map });
const animations = knightClips.filter(({ name }) => name === 'Idle' || name === 'Attack1');
const url = URL.createObjectURL(new Blob([await new GLTFExporter().parseAsync(knight, { binary: true, animations })]));

// Every Runner and Animator that a hook makes is added to a FrameLoop.
const made = new Set();
const { add } = FrameLoop.prototype;
FrameLoop.prototype.add = function (machine) {
  made.add(machine);
  add.call(this, machine);
};

// What WebGL itself holds, whatever three.js believes.
const held = {};
for (const kind of ['Buffer', 'Texture', 'Program', 'VertexArray']) {
  const alive = new Set();
  const gl = WebGL2RenderingContext.prototype;
  const [create, remove] = [gl[`create${kind}`], gl[`delete${kind}`]];
  held[kind] = alive;
  gl[`create${kind}`] = function () {
    const resource = create.call(this);
    alive.add(resource);
    return resource;
  };
  gl[`delete${kind}`] = function (resource) {
    alive.delete(resource);
    remove.call(this, resource);
  };
}

let three = null;
let setShown = null;
let now = 0;
let renders = 0;
let retired = [];

function Scene() {
  const [isShown, set] = useState(false);
  useEffect(() => {
    setShown = set;
  }, []);
  return (
    <Profiler id="knight" onRender={() => renders++}>
      <Suspense>{isShown && <Knight url={url} />}</Suspense>
    </Profiler>
  );
}

const pause = () => new Promise((resolve) => setTimeout(resolve));
const runners = () => [...made].filter((each) => each.FSMRun);

const harness = {
  isReady: () => !!(three && setShown),
  async show(isShown) {
    flushSync(() => setShown(isShown));
    while (three.scene.children.length !== Number(isShown)) await pause();
  },
  /** Runs frames of a sixtieth of a second, and draws the last. */
  async play(frames) {
    const { render } = three.gl;
    for (let frame = 1; frame <= frames; frame++) {
      three.gl.render = frame === frames ? render : () => {};
      now += 1 / 60;
      advance(now);
      await null;
    }
    await pause();
    const [runner] = runners().slice(-1);
    const ring = three.scene.getObjectByProperty('type', 'Mesh')?.material.color.getHexString();
    return { state: runner?.curState, turned: runner?.context.owner.rotation.y, ring, renders };
  },
  census: () => ({
    running: runners().filter((runner) => runner.getSnapshot().status === 'active').length,
    frameListeners: three.get().internal.subscribers.length,
    pointerListeners: three.get().internal.interaction.length,
    ...Object.fromEntries(Object.entries(held).map(([kind, alive]) => [kind, alive.size])),
  }),
  /** Lets go of the machines and their models, and says how many machines there were. */
  retire() {
    const count = runners().length;
    retired = [...made, ...runners().map(({ context }) => context.owner)].map((each) => new WeakRef(each));
    made.clear();
    return count;
  },
  survivors: () => retired.filter((each) => each.deref()).length,
  clear: () => useCharacter.clear(url),
};
Object.assign(window, { harness });

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <Canvas
      frameloop="never"
      gl={{ antialias: false, preserveDrawingBuffer: true }}
      camera={{ position: [0, 1.6, 3.4], fov: 45 }}
      onCreated={(state) => {
        state.camera.lookAt(0, 0.9, 0);
        three = { get: state.get, gl: state.gl, scene: state.scene };
      }}
    >
      <Scene />
    </Canvas>
  </StrictMode>,
);
