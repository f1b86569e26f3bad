import {
  anim,
  asset,
  curve,
  file,
  key,
  modelSettings,
  override,
  statesWith,
  textFbx,
  withMeta,
} from './unity-writer.js';

/** A small project, as files: an override controller, its base, an .anim that lifts a bone, and a cut FBX at 24 frames a second. */
export function ogreProject(bone) {
  const hover = anim('Hover', 1, { m_PositionCurves: [curve(`Rig/${bone}`, [key(0, [0.25, 1.5, 0])])] });
  const stride = { name: 'Stride', takeName: 'Take 001', internalID: 5, firstFrame: 6, lastFrame: 12 };
  return [
    ...withMeta(1, 'Base.controller', statesWith([{ m_Motion: asset(9) }, { m_Motion: asset(4, 5, 3) }])),
    ...withMeta(2, 'Ogre.overrideController', override('Ogre', asset(1, 9100000), [[asset(9), asset(3)]])),
    ...withMeta(3, 'Hover.anim', file(hover)),
    ...withMeta(4, 'Ogre@Run.fbx', textFbx({ 'Take 001': [0, 1] }, 11), modelSettings([stride])),
  ];
}
