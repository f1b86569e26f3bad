// Skeletons as different tools build them, and ways to alter any rig. Each bone's true part is in `userData.truth`.
import { Bone, BufferGeometry, Group, Quaternion, Skeleton, SkinnedMesh, Vector3 } from 'three';

const FINGERS = ['Thumb', 'Index', 'Middle', 'Ring', 'Little'];
const pad = (number) => String(number).padStart(2, '0');
const pinky = (finger) => finger.replace('Little', 'Pinky');

// In order: hips, spine, chest, upper chest, neck, head; then shoulder, arm, forearm, hand, thigh, shin, foot, toes.
// % is L or R, # is l or r, and $ is Left or Right.
export const SCHEMES = {
  Mixamo: [
    'Hips Spine Spine1 Spine2 Neck Head $Shoulder $Arm $ForeArm $Hand $UpLeg $Leg $Foot $ToeBase',
    'mixamorig1',
    (f, n) => `$Hand${pinky(f)}${n}`,
  ],
  Rigify: [
    'spine spine001 spine002 spine003 spine004 spine006 shoulder% upper_arm% forearm% hand% thigh% shin% foot% toe%',
    'DEF-',
    (f, n) => `${f === 'Thumb' ? '' : 'f_'}${pinky(f).toLowerCase()}${pad(n)}%`,
  ],
  Unreal: [
    'pelvis spine_01 spine_02 spine_03 neck_01 head clavicle_# upperarm_# lowerarm_# hand_# thigh_# calf_# foot_# ball_#',
    '',
    (f, n) => `${pinky(f).toLowerCase()}_${pad(n)}_#`,
  ],
  Unity: [
    'Hips Spine Chest UpperChest Neck Head $Shoulder $UpperArm $LowerArm $Hand $UpperLeg $LowerLeg $Foot $Toes',
    '',
    (f, n) => `$${f}${['Proximal', 'Intermediate', 'Distal'][n - 1]}`,
  ],
  VRoid: [
    'C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head %_Shoulder %_UpperArm %_LowerArm %_Hand %_UpperLeg %_LowerLeg %_Foot %_ToeBase',
    'J_Bip_',
    (f, n) => `%_${f}${n}`,
  ],
  '3ds Max': [
    'Pelvis Spine Spine1 Spine2 Neck Head %_Clavicle %_UpperArm %_Forearm %_Hand %_Thigh %_Calf %_Foot %_Toe0',
    'Bip001_',
    (f, n) => `%_Finger${FINGERS.indexOf(f)}${n > 1 ? n - 1 : ''}`,
  ],
  Daz: [
    'hip abdomenLower abdomenUpper chestUpper neckLower head #Collar #ShldrBend #ForearmBend #Hand #ThighBend #Shin #Foot #Toe',
    '',
    (f, n) => `#${pinky(f).replace('Middle', 'Mid')}${n}`,
  ],
  CMU: [
    'root lowerback upperback thorax lowerneck head #clavicle #humerus #radius #wrist #femur #tibia #foot #toes',
    '',
    (f, n) => `#${f.toLowerCase()}${n}`,
  ],
  'Character Creator': [
    'Hip Waist Spine01 Spine02 NeckTwist01 Head %_Clavicle %_Upperarm %_Forearm %_Hand %_Thigh %_Calf %_Foot %_ToeBase',
    'CC_Base_',
    (f, n) => `%_${pinky(f).replace('Middle', 'Mid')}${n}`,
  ],
  'joint names': [
    'Hips Chest Chest2 Chest3 Neck Head $Collar $Shoulder $Elbow $Wrist $Hip $Knee $Ankle $Toe',
    '',
    (f, n) => `$${f}${n}`,
  ],
  SMPL: [
    'Pelvis Spine1 Spine2 Spine3 Neck Head %_Collar %_Shoulder %_Elbow %_Wrist %_Hip %_Knee %_Ankle %_Foot',
    'm_avg_',
    (f, n) => `#${pinky(f).toLowerCase()}${n - 1}`,
  ],
  'Auto-Rig Pro': [
    'rootx spine_01x spine_02x spine_03x neckx headx shoulder# arm_stretch# forearm_stretch# hand# thigh_stretch# leg_stretch# foot# toes_01#',
    '',
    (f, n) => `c_${pinky(f).toLowerCase()}${n}#`,
  ],
  Synty: [
    'Hips Spine_01 Spine_02 Spine_03 Neck Head Clavicle_% Shoulder_% Elbow_% Hand_% UpperLeg_% LowerLeg_% Ankle_% Ball_%',
    '',
    (f, n) => `${f}_${pad(n)}_%`,
  ],
  Sketchfab: [
    'Hips_01 Spine_02 Spine1_03 Spine2_04 Neck_05 Head_06 $Shoulder_07 $Arm_08 $ForeArm_09 $Hand_010 $UpLeg_055 $Leg_056 $Foot_057 $ToeBase_058',
    'mixamorig',
    (f, n) => `$Hand${pinky(f)}${n}_01${n}`,
  ],
  MikuMikuDance: [
    '腰 上半身 上半身2 上半身3 首 頭 肩% 腕% ひじ% 手首% 足% ひざ% 足首% つま先%',
    '',
    (f, n) => `${'親人中薬小'[FINGERS.indexOf(f)]}指${n}%`,
  ],
  French: [
    'bassin dos1 dos2 dos3 cou tete epaule_% bras_% avantbras_% main_% cuisse_% mollet_% pied_% orteil_%',
    '',
    (f, n) => `doigt${FINGERS.indexOf(f)}${n}_%`,
  ],
};

/** A person 1.75 m tall in a T pose, facing +Z, with every bone's axes along the world's. */
export function person(scheme = 'Unity', { fingers = true, ends = true } = {}) {
  const [list, prefix, fingerName] = SCHEMES[scheme];
  const names = list.split(' ');
  const model = new Group();
  const add = (parent, name, truth, x, y, z) => {
    const bone = addBone(parent, prefix + name, x, y, z);
    if (truth) bone.userData.truth = truth;
    return bone;
  };
  let top = addBone(model, 'Ground', 0, 0, 0);
  const trunk = [
    ['hips', 0.98, 0],
    ['spine', 1.08, 0.01],
    ['chest', 1.2, 0.01],
    ['upperChest', 1.32, 0],
    ['neck', 1.49, -0.02],
    ['head', 1.58, 0],
  ].map(([truth, y, z], index) => (top = add(top, names[index], truth, 0, y, z)));
  if (ends) add(top, `${names[5]}_End`, undefined, 0, 1.75, 0.01);
  for (const [side, sign] of [
    ['left', 1],
    ['right', -1],
  ]) {
    const word = side[0].toUpperCase() + side.slice(1);
    const sided = (name) => name.replace('%', word[0]).replace('#', side[0]).replace('$', word);
    const chain = (from, rows) =>
      rows.reduce(
        (parent, [name, truth, x, y, z]) => add(parent, sided(name), truth && side + truth, sign * x, y, z),
        from,
      );
    const hand = chain(trunk[3], [
      [names[6], 'Shoulder', 0.03, 1.44, 0],
      [names[7], 'UpperArm', 0.18, 1.43, -0.02],
      [names[8], 'LowerArm', 0.46, 1.43, -0.03],
      [names[9], 'Hand', 0.72, 1.43, -0.02],
    ]);
    const toes = chain(trunk[0], [
      [names[10], 'UpperLeg', 0.09, 0.93, 0],
      [names[11], 'LowerLeg', 0.09, 0.51, 0.01],
      [names[12], 'Foot', 0.09, 0.09, -0.02],
      [names[13], 'Toes', 0.09, 0.02, 0.11],
    ]);
    if (ends) chain(toes, [[`${names[13]}_End`, undefined, 0.09, 0.02, 0.18]]);
    FINGERS.forEach((finger, index) => {
      const parts = index ? ['Proximal', 'Intermediate', 'Distal'] : ['Metacarpal', 'Proximal', 'Distal'];
      const at = (n) =>
        index
          ? [0.81 + 0.03 * n, 1.43, 0.024 - 0.022 * index]
          : [0.745 + 0.03 * n, 1.42 - 0.012 * n, 0.005 + 0.022 * n];
      if (fingers)
        chain(
          hand,
          parts.map((part, n) => [fingerName(finger, n + 1), finger + part, ...at(n)]),
        );
    });
  }
  return model;
}

/** Adds a bone at a place in the world. */
export function addBone(parent, name, x, y, z) {
  const bone = Object.assign(new Bone(), { name });
  bone.position.set(x, y, z);
  parent.attach(bone);
  return bone;
}

export const placeOf = (node) => node.getWorldPosition(new Vector3());

export function bonesOf(model) {
  const bones = [];
  model.traverse((node) => node.isBone && bones.push(node));
  return bones;
}

/** The true bone map of a rig. */
export const truthOf = (model) =>
  Object.fromEntries(bonesOf(model).flatMap((bone) => (bone.userData.truth ? [[bone.userData.truth, bone]] : [])));

/** Gives the bones an empty skin, bound as they stand. */
export function skin(model) {
  model.updateMatrixWorld(true);
  const mesh = new SkinnedMesh(new BufferGeometry());
  model.add(mesh);
  mesh.bind(new Skeleton(bonesOf(model)));
  return model;
}

export function random(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

/** Changes bones and keeps each skin where it is on them, as an exporter would. */
function keepingSkins(model, change) {
  model.updateMatrixWorld(true);
  const before = new Map(bonesOf(model).map((bone) => [bone, bone.matrixWorld.clone()]));
  change();
  model.updateMatrixWorld(true);
  const skeletons = new Set();
  model.traverse((node) => node.skeleton && skeletons.add(node.skeleton));
  for (const skeleton of skeletons) {
    skeleton.boneInverses = skeleton.bones.map((bone, index) =>
      bone.matrixWorld.clone().invert().multiply(before.get(bone)).multiply(skeleton.boneInverses[index]),
    );
  }
  return model;
}

/** Gives every bone random axes, and moves no joint. */
export function scrambleAxes(model, seed = 1) {
  const next = random(seed);
  return keepingSkins(model, () => {
    for (const bone of bonesOf(model)) {
      if (bone.name === bone.parent.name) continue;
      const turn = new Quaternion(next() - 0.5, next() - 0.5, next() - 0.5, next() - 0.5).normalize();
      bone.quaternion.multiply(turn);
      turn.invert();
      for (const child of bone.children) {
        if (child.name === bone.name) continue;
        child.position.applyQuaternion(turn);
        child.quaternion.premultiply(turn);
      }
    }
  });
}

/** Names the bones Bone0, Bone1 and so on, and shuffles their order. */
export function anonymise(model, seed = 1) {
  const next = random(seed);
  const names = new Map();
  for (const bone of bonesOf(model)) {
    if (!names.has(bone.name)) names.set(bone.name, `Bone${names.size}`);
    bone.name = names.get(bone.name);
    bone.children.sort(() => next() - 0.5);
  }
  return model;
}

/** Turns a bone about one of the world's axes. */
export function turn(bone, [x, y, z], degrees) {
  const axis = new Vector3(x, y, z).applyQuaternion(bone.getWorldQuaternion(new Quaternion()).invert());
  bone.rotateOnAxis(axis.normalize(), (degrees * Math.PI) / 180);
}

/** Lowers the arms from a T pose, with the elbows and knees bent and the legs apart if asked. */
export function relax(model, { arms = 45, elbows = 0, knees = 0, legs = 0 } = {}, bones = truthOf(model)) {
  for (const [side, sign] of [
    ['left', 1],
    ['right', -1],
  ]) {
    turn(bones[`${side}LowerArm`], [0, -sign, 0], elbows);
    turn(bones[`${side}UpperArm`], [0, 0, -sign], arms);
    turn(bones[`${side}LowerLeg`], [1, 0, 0], knees);
    turn(bones[`${side}UpperLeg`], [0, 0, sign], legs);
  }
  return model;
}

/** Puts a bone into the chain halfway along each long bone, as Rigify and Daz do. */
export function addTwists(model, bones = truthOf(model)) {
  for (const side of ['left', 'right']) {
    for (const part of ['LowerArm', 'Hand', 'LowerLeg', 'Foot']) {
      const end = bones[side + part];
      const halfway = placeOf(end).lerp(placeOf(end.parent), 0.5);
      addBone(end.parent, `${end.parent.name}${side === 'left' ? '001' : '_Twist'}`, ...halfway.toArray()).attach(end);
    }
  }
  return model;
}

/** Adds long pigtails, wings, a skirt, a tail, a sword, and handles for inverse kinematics. */
export function addClutter(model, bones = truthOf(model)) {
  const strand = (parent, name, count, start, step) => {
    const at = placeOf(parent).add(new Vector3(...start));
    for (let n = 0; n < count; n++, at.add(new Vector3(...step)))
      parent = addBone(parent, `${name}${n}`, ...at.toArray());
  };
  for (const [side, sign] of [
    ['L', 1],
    ['R', -1],
  ]) {
    strand(bones.head, `Hair_${side}`, 8, [sign * 0.1, 0.1, -0.05], [sign * 0.02, -0.15, -0.01]);
    strand(bones.upperChest ?? bones.chest, `Wing_${side}`, 4, [sign * 0.06, 0.05, -0.12], [sign * 0.2, 0.1, -0.1]);
    for (const z of [0.1, -0.1])
      strand(bones.hips, `Skirt_${side}${z > 0 ? 'F' : 'B'}`, 4, [sign * 0.12, 0, z], [sign * 0.03, -0.15, z / 3]);
    for (const part of ['Hand', 'Foot']) {
      const at = placeOf(bones[(sign > 0 ? 'left' : 'right') + part]);
      addBone(bones.hips.parent, `ik_${part.toLowerCase()}_${side.toLowerCase()}`, ...at.toArray());
    }
    addBone(bones.hips.parent, `KneePole${side}`, sign * 0.1, 0.5, 0.6);
  }
  strand(bones.hips, 'Tail', 7, [0, -0.03, -0.12], [0, -0.05, -0.14]);
  strand(bones.rightHand, 'Sword', 1, [-0.06, -0.03, 0], [0, 0, 0]);
  return model;
}

/** Takes a bone out, and hangs its children from its parent. */
export function removeBone(bone) {
  for (const child of [...bone.children]) bone.parent.attach(child);
  bone.removeFromParent();
}

/** Turns or scales the whole body within its model, as files with other conventions do. */
export function wrap(model, change) {
  const inner = new Group().add(...model.children);
  change(inner);
  return model.add(inner);
}
