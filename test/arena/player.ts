import { BUTTON } from '../../src/demo/arena/sim/controls.js';

/** What a fair player does on seeing the fight: closes in, swings, and jumps slams. It also runs in the page. */
export function decide({ hero, enemies }) {
  const foes = enemies.filter((foe) => foe.standing).sort((a, b) => a.heroDistance - b.heroDistance);
  const [foe] = foes;
  if (!foe) return { x: 0, y: 0 };
  const sign = (gap) => (Math.abs(gap) < 0.6 ? 0 : Math.sign(gap));
  if (foe.heroDistance > 2.6) return { x: sign(foe.x - hero.x), y: sign(hero.z - foe.z) };
  const slam = Math.max(...foes.map((it) => (it.kind === 'brute' && it.heroDistance < 3.5 ? it.threat : 0)));
  if (slam > 0.7) return { x: 0, y: 0, press: 'jump' };
  if (slam > 0) return { x: 0, y: 0 };
  return { x: 0, y: 0, press: hero.charge === 1 && foes[1]?.heroDistance < 3.6 ? 'skill' : 'attack' };
}

/** Controls from words, such as `controls('attack', 'defend')`. */
export function controls(...buttons) {
  return { x: 0, y: 0, buttons: buttons.reduce((all, name) => all | BUTTON[name], 0) };
}

/** Plays `decide` in a session, five decisions a second, until the match ends or `steps` have gone by. */
export function playWell(session, steps = 20_000) {
  for (let end = session.step + steps; session.step < end && session.fight.match.matches('playing'); ) {
    const { x, y, press } = decide(session.fight);
    for (let step = 0; step < 12; step++) {
      session.play({ x: x * 100, y: y * 100, buttons: step === 0 && press ? BUTTON[press] : 0 });
    }
  }
}
