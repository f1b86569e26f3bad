import { loadCharacter } from 'framechart/load';
import { humanoid } from 'framechart/three';
import { same } from './same.js';

const hero = await loadCharacter('characters/hero.fbx', ['characters/Run.fbx', 'characters/library.glb']);
same(
  hero.clips.map(({ name }) => name),
  ['Run', 'Roll', 'Wave'],
);
same(humanoid(hero.clone()).hips.position.y.toFixed(2), '0.98');

const compressed = await loadCharacter('characters/puppet.draco.glb');
same(compressed.model.getObjectByProperty('isMesh', true) !== undefined, true);
