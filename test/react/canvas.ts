// biome-ignore-all lint/correctness/noComponentHookFactories: each test makes its components once.
import { advance, createRoot, extend } from '@react-three/fiber';
import { act, Component, createElement, StrictMode, Suspense } from 'react';
import * as THREE from 'three';
import { onTestFinished, vi } from 'vitest';

extend(THREE);

/** A canvas that draws nothing, in strict mode, with a Suspense and an error boundary. Its frames are run by hand. */
export async function canvas() {
  vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
  const errors = [];
  class Boundary extends Component {
    state = { hasFailed: false };
    static getDerivedStateFromError = () => ({ hasFailed: true });
    componentDidCatch = (error) => errors.push(error);
    render = () => (this.state.hasFailed ? null : this.props.children);
  }
  const root = createRoot({});
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({ gl, frameloop: 'never', size: { width: 1, height: 1, top: 0, left: 0 } });
  const show = (...children) => {
    const waiting = createElement(Suspense, { fallback: createElement('group', { name: 'fallback' }) }, ...children);
    const guarded = children.length > 0 ? createElement(Boundary, null, waiting) : null;
    return act(async () => root.render(createElement(StrictMode, null, guarded)));
  };
  // React mounts twice only what is added beneath a StrictMode that is already there.
  const store = await show();
  onTestFinished(() => show());
  let now = 0;
  return {
    show,
    errors,
    scene: store.getState().scene,
    play: (frames, seconds = 0.25) =>
      act(async () => {
        for (let frame = 0; frame < frames; frame++) {
          now += seconds;
          advance(now, false, store.getState());
        }
      }),
  };
}
