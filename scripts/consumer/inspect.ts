import { FSM, Runner, StateBase } from 'framechart';
import { check, toMermaid, toStatelyConfig, toSvg } from 'framechart/inspect';
import { hero } from './hero.js';
import { same } from './same.js';
import { imported } from './unity.js';

const runner = new Runner(hero, { owner: { x: 0, speed: 0, health: 1, stamina: 1 } });
const fsm = new FSM('patrol');
fsm.AddState('patrol', new StateBase('patrol', null));

for (const draw of [toSvg, toMermaid, toStatelyConfig]) {
  same((await draw(hero)).includes('hasStamina'), true);
  same((await draw(runner)).includes('hasStamina'), true);
  same((await draw(fsm)).includes('patrol'), true);
  same((await draw(imported.controller)).includes('Stand'), true);
}

/** Exported for its inferred type. */
export const findings = check(hero);
same(findings, []);
