import { importController } from 'framechart/unity';
import { same } from './same.js';

/** Exported for its inferred type. */
export const imported = importController(`%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!91 &9100000
AnimatorController:
  m_AnimatorLayers:
  - m_Name: Base Layer
    m_StateMachine: {fileID: 1}
--- !u!1107 &1
AnimatorStateMachine:
  m_ChildStates:
  - m_State: {fileID: 2}
  m_DefaultState: {fileID: 2}
--- !u!1102 &2
AnimatorState:
  m_Name: Stand
`);
same(imported.controller.layers[0].states?.[0].name, 'Stand');
