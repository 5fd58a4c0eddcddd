import { PANEL_STATE_KEY, type PanelState } from '../../shared/protocol/panel.ts';

let state: PanelState = { link: 'connecting', stopped: false, paused: false, mayApprove: false, approvals: [] };

function badgeOf({ link, stopped, paused, approvals }: PanelState): { text: string; color: string } {
  if (approvals.length > 0) return { text: String(approvals.length), color: '#b45309' };
  if (stopped || paused) return { text: 'off', color: '#b91c1c' };
  return { text: link === 'connected' || link === 'connecting' ? '' : '!', color: '#57534e' };
}

export function panelState(): PanelState {
  return state;
}

/** Tells the popup and the toolbar icon. */
export function showInPanel(changed: Partial<PanelState>): void {
  state = { ...state, ...changed };
  const { text, color } = badgeOf(state);
  // Pictures on many cards can pass the session storage's quota, and a card is whole without one.
  const approvals = state.approvals.map((card, index) => (index < 3 ? card : { ...card, picture: undefined }));
  void chrome.storage.session.set({ [PANEL_STATE_KEY]: { ...state, approvals } });
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color });
}
