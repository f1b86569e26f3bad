// Skeletons with the names and hierarchies of MikuMikuDance, MakeHuman and CMU, on the body of `person`.
import { addBone, bonesOf, person, placeOf, relax, removeBone, truthOf } from './rigs.js';

const SIDES = [
  ['left', 1],
  ['right', -1],
];

/** Puts a new bone between a bone and its parent. */
function insertAbove(bone, name, at = placeOf(bone)) {
  const added = addBone(bone.parent, name, ...at.toArray());
  added.attach(bone);
  return added;
}

const halfwayTo = (bone) => placeOf(bone).lerp(placeOf(bone.parent), 0.5);

/**
 * An MMD skeleton in its A pose, with pigtails of `links` bones to the knees. `suffix` names the sides as Blender's
 * importer does. `extended` adds the semi-standard bones: a waist, twists, and the copy of each leg that has the skin.
 */
export function mmd({ suffix = false, extended = true, links = 6, fingers = true } = {}) {
  const model = person('MikuMikuDance', { ends: false, fingers });
  removeBone(truthOf(model).upperChest);
  const bones = truthOf(model);
  const root = Object.assign(bones.hips.parent, { name: '全ての親' });
  for (const bone of bonesOf(model)) bone.name = bone.name.replace(/(?<=指)\d/, (digit) => '０１２３'[digit]);
  if (extended) insertAbove(bones.hips, 'センター', placeOf(bones.hips).setY(0.7));
  else bones.hips.name = 'センター';
  const lowerBody = addBone(bones.hips, '下半身', ...placeOf(bones.spine).toArray());
  addBone(bones.head, '両目', 0, 1.85, 0.05);
  addBone(addBone(bones.head, 'アホ毛1', 0, 1.78, 0), 'アホ毛2', 0, 1.88, 0.03);
  addBone(bones.chest, '首飾り', 0, 1.42, 0.08);
  for (const [side, sign] of SIDES) {
    const mark = side[0].toUpperCase();
    const of = (part) => bones[side + part];
    lowerBody.attach(of('UpperLeg'));
    addBone(bones.head, `目${mark}`, sign * 0.03, 1.66, 0.06).userData.truth = `${side}Eye`;
    for (let link = 0, bone = bones.head; link < links; link++) {
      const along = link / (links - 1);
      bone = addBone(bone, `髪${link + 1}${mark}`, sign * (0.11 + 0.2 * along), 1.72 - 1.25 * along, -0.06);
    }
    const goal = addBone(root, `足ＩＫ${mark}`, ...placeOf(of('Foot')).toArray());
    addBone(goal, `つま先ＩＫ${mark}`, ...placeOf(of('Toes')).toArray());
    if (!extended) continue;
    insertAbove(of('Shoulder'), `肩P${mark}`);
    insertAbove(of('UpperArm'), `肩C${mark}`);
    insertAbove(of('LowerArm'), `腕捩${mark}`, halfwayTo(of('LowerArm')));
    insertAbove(of('Hand'), `手捩${mark}`, halfwayTo(of('Hand')));
    let parent = insertAbove(of('UpperLeg'), `腰キャンセル${mark}`);
    for (const [part, name] of Object.entries({ UpperLeg: '足D', LowerLeg: 'ひざD', Foot: '足首D', Toes: '足先EX' })) {
      parent = addBone(parent, name + mark, ...placeOf(of(part)).toArray());
      [parent.userData, of(part).userData] = [of(part).userData, {}];
    }
  }
  if (!suffix)
    for (const bone of bonesOf(model))
      bone.name = bone.name.replace(/(.*)([LR])$/, (_, name, mark) => (mark === 'L' ? '左' : '右') + name);
  return relax(model, { arms: 38 });
}

const FINGERS = ['Thumb', 'Index', 'Middle', 'Ring', 'Little'];

/** MakeHuman's older and newer names, in the order of `PARTS`. % is L or R. */
export const MAKEHUMAN = {
  older: [
    'Root Spine1 Spine2 Spine3 Neck Head Clavicle_% UpArm_% LoArm_% Hand_% UpLeg_% LoLeg_% Foot_% Toe_%',
    (finger, n) => `${finger.replace('Little', 'Pinky')}${n}_%`,
  ],
  newer: [
    'root spine03 spine02 spine01 neck01 head clavicle% upperarm01% lowerarm01% wrist% upperleg01% lowerleg01% foot% toe1-1%',
    (finger, n) => `finger${FINGERS.indexOf(finger) + 1}-${n}%`,
  ],
};
const PARTS = 'hips spine chest upperChest neck head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes';

/** As MakeHuman writes a BVH file: a bone that does not start at its parent's tip hangs from a joint there, `__name`. */
export function makeHuman(version) {
  const [list, fingerName] = MAKEHUMAN[version];
  const model = person();
  const bones = truthOf(model);
  for (const [bone, node] of Object.entries(bones)) {
    const part = bone.replace(/^left|^right/, '');
    const finger = FINGERS.find((each) => part.startsWith(each));
    const depth = (each) => (each.userData.truth.endsWith('Hand') ? 0 : 1 + depth(each.parent));
    const name = finger ? fingerName(finger, depth(node)) : list.split(' ')[PARTS.split(' ').indexOf(part)];
    node.name = name.replace('%', bone[0].toUpperCase());
  }
  const pelvis = addBone(bones.hips, 'Hips', 0, 1.02, 0.02);
  const space = (bone, at) => insertAbove(bone, `__${bone.name}`, at);
  for (const [side] of SIDES) {
    pelvis.attach(bones[`${side}UpperLeg`]);
    space(bones[`${side}UpperLeg`], placeOf(pelvis).setY(0.95));
    space(bones[`${side}Shoulder`], placeOf(bones.neck));
    const knuckle = placeOf(bones[`${side}MiddleProximal`]);
    for (const part of ['ThumbMetacarpal', 'IndexProximal', 'RingProximal', 'LittleProximal'])
      space(bones[side + part], knuckle);
  }
  return model;
}

/** As in CMU's BVH files: the wrist only twists, and it bends in a base for the fingers that stands on it. */
export function cmu() {
  const model = person('Mixamo', { fingers: false });
  for (const [side, sign] of SIDES) {
    const word = side[0].toUpperCase() + side.slice(1);
    const wrist = truthOf(model)[`${side}Hand`];
    const [x, y, z] = placeOf(wrist);
    const base = addBone(wrist, `${word}FingerBase`, x, y, z);
    addBone(addBone(base, `${word[0]}Fingers`, x + sign * 0.05, y, z), `${word[0]}Fingers_End`, x + sign * 0.09, y, z);
    addBone(addBone(wrist, `${word[0]}Thumb`, x, y, z), `${word[0]}Thumb_End`, x + sign * 0.03, y, z + 0.03);
    [base.userData, wrist.userData] = [wrist.userData, {}];
  }
  return model;
}
