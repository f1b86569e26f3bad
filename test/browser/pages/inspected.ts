// A game's page: machines with a real scene node as their owner, for the tests to connect and drive.
import { createBrowserInspector, createWebSocketInspector } from '@statelyai/inspect';
import { FSM, Runner, StateBase } from 'framechart';
import { connectStately, connectXStateInspect } from 'framechart/inspect';
import { Animator } from 'framechart/three';
import { BoxGeometry, Mesh, Scene } from 'three';
import { guardMachine, hostileController } from '../../inspect/export-charts.js';

const owner = new Mesh(new BoxGeometry());
const scene = new Scene().add(owner);
const fsm = new FSM(1);
const addState = (id) => fsm.AddState(id, new StateBase(id));
addState(1);

Object.assign(window, {
  game: {
    owner,
    scene,
    fsm,
    addState,
    runner: new Runner(guardMachine, { owner }),
    animator: new Animator(owner, [], hostileController),
    createBrowserInspector,
    createWebSocketInspector,
    connectStately,
    connectXStateInspect,
  },
});
