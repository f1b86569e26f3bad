import { FrameLoop } from 'framechart';
import { mountPanel } from 'framechart/inspect';
import { animator } from './animator.js';

const loop = new FrameLoop();
loop.add(animator);
loop.start();
mountPanel(document.body, animator, { loop });
