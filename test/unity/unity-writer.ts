// Writes files in Unity's layout, for tests and the benchmark. Strings go out as they are, unquoted.

type Value = string | number | Value[] | { [key: string]: Value };
type Fields = Record<string, Value>;
type Id = number | string;

export const ref = (id: Id = 0): string => `{fileID: ${id}}`;
export const guid = (seed: Id): string => String(seed).padStart(32, '0');
export const asset = (seed: Id, fileID: Id = 7400000, type = 2): string =>
  `{fileID: ${fileID}, guid: ${guid(seed)}, type: ${type}}`;

function lines(fields: Fields): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (typeof value !== 'object') return `${key}: ${value}`;
    if (!Array.isArray(value)) return [`${key}:`, ...lines(value).map((line) => `  ${line}`)];
    if (value.length === 0) return `${key}: []`;
    const items = value.flatMap((item) =>
      typeof item === 'object' ? lines(item as Fields).map((line, at) => (at ? '  ' : '- ') + line) : `- ${item}`,
    );
    return [`${key}:`, ...items];
  });
}

export const yaml = (fields: Fields): string => `${lines(fields).join('\n')}\n`;
export const file = (...objects: string[]): string => `%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n${objects.join('')}`;
export const meta = (seed: Id, fields: Fields = {}): string =>
  yaml({ fileFormatVersion: 2, guid: guid(seed), ...fields });

export function object(classId: number, id: Id, className: string, fields: Fields): string {
  const common = { m_ObjectHideFlags: 1, m_PrefabInstance: ref(), m_PrefabAsset: ref() };
  return `--- !u!${classId} &${id}\n${yaml({ [className]: { ...common, ...fields } })}`;
}

export function parameter(name: string, type: 'float' | 'int' | 'bool' | 'trigger', fields: Fields = {}): Fields {
  const m_Type = { float: 1, int: 3, bool: 4, trigger: 9 }[type];
  return { m_Name: name, m_Type, m_DefaultFloat: 0, m_DefaultInt: 0, m_DefaultBool: 0, ...fields };
}

export function layer(name: string, machineId: Id, fields: Fields = {}): Fields {
  return {
    serializedVersion: 5,
    m_Name: name,
    m_StateMachine: ref(machineId),
    m_Mask: ref(),
    m_Motions: [],
    m_Behaviours: [],
    m_BlendingMode: 0,
    m_SyncedLayerIndex: -1,
    m_DefaultWeight: 0,
    m_IKPass: 0,
    m_SyncedLayerAffectsTiming: 0,
    ...fields,
  };
}

export function controller(parameters: Fields[], layers: Fields[], fields: Fields = {}): string {
  const own = { m_Name: 'Test', m_AnimatorParameters: parameters, m_AnimatorLayers: layers };
  return object(91, 9100000, 'AnimatorController', { ...own, ...fields });
}

export function machine(id: Id, name: string, states: Id[], machines: Id[] = [], fields: Fields = {}): string {
  return object(1107, id, 'AnimatorStateMachine', {
    m_Name: name,
    m_ChildStates: states.map((child) => ({ m_State: ref(child), m_Position: '{x: 0, y: 0, z: 0}' })),
    m_ChildStateMachines: machines.map((child) => ({ m_StateMachine: ref(child), m_Position: '{x: 0, y: 0, z: 0}' })),
    m_AnyStateTransitions: [],
    m_EntryTransitions: [],
    m_StateMachineTransitions: '{}',
    m_StateMachineBehaviours: [],
    m_DefaultState: ref(states[0]),
    ...fields,
  });
}

export function state(id: Id, name: string, transitions: Id[] = [], fields: Fields = {}): string {
  return object(1102, id, 'AnimatorState', {
    m_Name: name,
    m_Speed: 1,
    m_CycleOffset: 0,
    m_Transitions: transitions.map((transition) => ref(transition)),
    m_StateMachineBehaviours: [],
    m_IKOnFeet: 0,
    m_WriteDefaultValues: 1,
    m_Mirror: 0,
    m_SpeedParameterActive: 0,
    m_TimeParameterActive: 0,
    m_Motion: ref(),
    m_Tag: '',
    m_SpeedParameter: '',
    m_TimeParameter: '',
    ...fields,
  });
}

const MODES = { if: 1, ifNot: 2, '>': 3, '<': 4, '==': 6, '!=': 7 };
type When = [parameter: string, mode: keyof typeof MODES, threshold?: Id];
type Target = Id | { machine: Id };

function routeFields(to: Target, when: When[]): Fields {
  return {
    m_Name: '',
    m_Conditions: when.map(([name, mode, threshold = 0]) => ({
      m_ConditionMode: MODES[mode],
      m_ConditionEvent: name,
      m_EventTreshold: threshold,
    })),
    m_DstStateMachine: ref(typeof to === 'object' ? to.machine : 0),
    m_DstState: ref(typeof to === 'object' || to === 'exit' ? 0 : to),
    m_Solo: 0,
    m_Mute: 0,
    m_IsExit: Number(to === 'exit'),
  };
}

export function route(id: Id, to: Target, when: When[] = []): string {
  return object(1109, id, 'AnimatorTransition', routeFields(to, when));
}

export function transition(id: Id, to: Target, when: When[] = [], fields: Fields = {}): string {
  return object(1101, id, 'AnimatorStateTransition', {
    ...routeFields(to, when),
    m_TransitionDuration: 0,
    m_TransitionOffset: 0,
    m_ExitTime: 0.75,
    m_HasExitTime: 0,
    m_HasFixedDuration: 1,
    m_InterruptionSource: 0,
    m_OrderedInterruption: 1,
    m_CanTransitionToSelf: 1,
    ...fields,
  });
}

export function blendTree(id: Id, type: number, children: Fields[], fields: Fields = {}): string {
  const usual = { m_Motion: ref(), m_Threshold: 0, m_Position: '{x: 0, y: 0}', m_TimeScale: 1, m_CycleOffset: 0 };
  return object(206, id, 'BlendTree', {
    m_Name: 'Tree',
    m_Childs: children.map((child) => ({ ...usual, m_DirectBlendParameter: 'x', m_Mirror: 0, ...child })),
    m_BlendParameter: 'x',
    m_BlendParameterY: 'y',
    m_NormalizedBlendValues: 0,
    m_BlendType: type,
    ...fields,
  });
}

export function event(time: number, functionName: string, fields: Fields = {}): Fields {
  return {
    time,
    functionName,
    data: '',
    objectReferenceParameter: ref(),
    floatParameter: 0,
    intParameter: 0,
    ...fields,
  };
}

export function clip(name: string, seconds: number, loop: boolean, events: Fields[] = [], id: Id = 7400000): string {
  return object(74, id, 'AnimationClip', {
    m_Name: name,
    m_FloatCurves: [{ curve: { m_Curve: [{ time: 0, value: 1, inSlope: 'Infinity' }] }, path: 'hips' }],
    m_AnimationClipSettings: { m_StartTime: 0, m_StopTime: seconds, m_CycleOffset: 0, m_LoopTime: Number(loop) },
    m_Events: events,
  });
}

/** A key. A vector's parts are lists, in the order x, y, z, w. */
export function key(time: number, value: Id | Id[], fields: Record<string, Id | Id[]> = {}): Fields {
  const flat = Array.isArray(value) ? value.map(() => 0) : 0;
  const spell = (part: Id | Id[]): Value =>
    Array.isArray(part) ? `{${part.map((number, axis) => `${'xyzw'[axis]}: ${number}`).join(', ')}}` : part;
  const all = { serializedVersion: 3, time, value, inSlope: flat, outSlope: flat, weightedMode: 0, ...fields };
  return Object.fromEntries(Object.entries(all).map(([name, part]) => [name, spell(part)]));
}

export function curve(path: string, keys: Fields[], fields: Fields = {}, order = 4): Fields {
  return { curve: { serializedVersion: 2, m_Curve: keys, m_PreInfinity: 2, m_RotationOrder: order }, path, ...fields };
}

/** A clip with curves, by their lists' names. */
export function anim(name: string, seconds: number, lists: Fields, settings: Fields = {}, id: Id = 7400000): string {
  return object(74, id, 'AnimationClip', {
    m_Name: name,
    ...lists,
    m_AnimationClipSettings: { m_StartTime: 0, m_StopTime: seconds, m_LoopTime: 0, ...settings },
    m_Events: [],
  });
}

export function override(name: string, base: string, swaps: [original: string, by: string][]): string {
  const m_Clips = swaps.map(([m_OriginalClip, m_OverrideClip]) => ({ m_OriginalClip, m_OverrideClip }));
  return file(object(221, 22100000, 'AnimatorOverrideController', { m_Name: name, m_Controller: base, m_Clips }));
}

/** A file and its .meta, as assets. */
export const withMeta = (
  seed: Id,
  path: string,
  contents: string | Uint8Array,
  fields: Fields = {},
): [string, string | Uint8Array][] => [
  [path, contents],
  [`${path}.meta`, meta(seed, fields)],
];

/** The import settings of a Humanoid model with these clips. */
export const modelSettings = (clipAnimations: Fields[], animationType = 3): Fields => ({
  ModelImporter: { animations: { clipAnimations }, meshes: { globalScale: 1 }, animationType },
});

/** An FBX in text, with takes of so many seconds. `timeMode` 6 is 30 frames a second. */
export function textFbx(takes: Record<string, [start: number, stop: number]>, timeMode = 6, custom = -1): string {
  const time = (name: string, seconds: number): string =>
    `P: "${name}", "KTime", "Time", "",${Math.round(seconds * 46186158000)}`;
  const stacks = Object.entries(takes).map(
    ([name, [start, stop]], at) =>
      `\tAnimationStack: 1${at}, "AnimStack::${name}", "" {\n\t\tProperties70:  {\n\t\t\t${time('LocalStart', start)}\n\t\t\t${time('LocalStop', stop)}\n\t\t}\n\t}\n`,
  );
  const links = stacks.map((_, at) => `\tC: "OO",2${at},1${at}\n\tC: "OO",3${at},2${at}\n`);
  return (
    '; FBX 7.4.0 project file\nGlobalSettings:  {\n\tProperties70:  {\n' +
    `\t\tP: "TimeMode", "enum", "", "",${timeMode}\n\t\tP: "CustomFrameRate", "double", "Number", "",${custom}\n\t}\n}\n` +
    `Objects:  {\n${stacks.join('')}}\nConnections:  {\n${links.join('')}}\n`
  );
}

/** A controller whose states A, B, C... have these fields. */
export function statesWith(fields: Fields[], ...objects: string[]): string {
  const ids = fields.map((_, index) => index + 2);
  return oneLayer(
    machine(1, 'Base', ids),
    ...fields.map((own, at) => state(at + 2, 'ABCDEFGH'[at], [], own)),
    ...objects,
  );
}

export function mask(transforms: Record<string, number>, humanoid = '01000000'.repeat(13)): string {
  const m_Elements = Object.entries({ '': 1, ...transforms }).map(([m_Path, m_Weight]) => ({ m_Path, m_Weight }));
  return object(319, 31900000, 'AvatarMask', { m_Name: 'Upper', m_Mask: humanoid, m_Elements });
}

/** A controller with the parameters x, y (floats), n (int), on (bool) and go (trigger), whose one layer is machine 1. */
export function oneLayer(...objects: string[]): string {
  const types = { x: 'float', y: 'float', n: 'int', on: 'bool', go: 'trigger' } as const;
  const parameters = Object.entries(types).map(([name, type]) => parameter(name, type));
  return file(controller(parameters, [layer('Base', 1)]), ...objects);
}
